package exr

import (
	"bytes"

	"github.com/klauspost/compress/zlib"

	"github.com/imgconv/imgconv/codec/internal/predict"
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
	newCompressor func(h *picture.Header, level int, memory *buffer.Set) compressor
}

// methods is indexed by the number that the compression attribute stores.
var methods = []method{
	{name: "none", rows: 1},
	{name: "rle", rows: 1},
	{name: "zips", rows: 1, newCompressor: newZip},
	{name: "zip", rows: 16, newCompressor: newZip},
}

func newZip(_ *picture.Header, _ int, memory *buffer.Set) compressor {
	var filtered []byte
	z, _ := zlib.NewWriterLevel(nil, zlib.HuffmanOnly) // the level is valid
	return func(dst, block []byte) []byte {
		filtered = memory.Resize(filtered, len(block))
		predict.SplitBytes(filtered, block)
		out := bytes.NewBuffer(dst)
		z.Reset(out)
		_, _ = z.Write(filtered) // a bytes.Buffer never fails
		_ = z.Close()
		return out.Bytes()
	}
}
