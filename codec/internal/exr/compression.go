package exr

import (
	"bytes"

	"github.com/klauspost/compress/zlib"

	"github.com/imgconv/imgconv/internal/buffer"
	"github.com/imgconv/imgconv/internal/picture"
)

// A compressor appends the compressed form of a block to dst. It serves one
// goroutine.
type compressor func(dst, block []byte) []byte

type method struct {
	name string
	rows int // in a chunk of a scanline file
	// newCompressor is nil if blocks are stored as they are.
	newCompressor func(*picture.Header, *buffer.Set) compressor
}

// methods is indexed by the number that the compression attribute stores.
var methods = []method{
	{name: "none", rows: 1},
	{name: "rle", rows: 1},
	{name: "zips", rows: 1, newCompressor: newZip},
	{name: "zip", rows: 16, newCompressor: newZip},
}

func newZip(_ *picture.Header, memory *buffer.Set) compressor {
	var filtered []byte
	z, _ := zlib.NewWriterLevel(nil, zlib.HuffmanOnly) // the level is valid
	return func(dst, block []byte) []byte {
		filtered = memory.Resize(filtered, len(block))
		filter(filtered, block)
		out := bytes.NewBuffer(dst)
		z.Reset(out)
		_, _ = z.Write(filtered) // a bytes.Buffer never fails
		_ = z.Close()
		return out.Bytes()
	}
}

// filter puts the even bytes of src before the odd ones, and replaces each but
// the first by its difference from the one before, plus 128.
func filter(dst, src []byte) {
	even, odd := dst[:len(src)/2], dst[len(src)/2:]
	lastEven, lastOdd := byte(128), src[len(src)-2]
	for i := range even {
		e, o := src[2*i], src[2*i+1]
		even[i], odd[i] = e-lastEven+128, o-lastOdd+128
		lastEven, lastOdd = e, o
	}
}
