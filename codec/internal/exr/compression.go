package exr

import (
	"sync"

	"github.com/imgconv/imgconv/codec/internal/deflate"
	"github.com/imgconv/imgconv/internal/buffer"
	"github.com/imgconv/imgconv/internal/picture"
)

// A compressor appends the compressed form of a block to dst, which has room for
// [deflate.Bound] of it. It serves one goroutine.
type compressor func(dst, block []byte) []byte

type method struct {
	name string
	rows int // in a chunk of a scanline file
	// filtered means that what is compressed has been through [predict.SplitBytes].
	filtered bool
	// newCompressor is nil if blocks are stored as they are.
	newCompressor func(h *picture.Header, level int, memory *buffer.Set) compressor
}

// methods is indexed by the number that the compression attribute stores.
var methods = []method{
	{name: "none", rows: 1},
	{name: "rle", rows: 1},
	{name: "zips", rows: 1, filtered: true, newCompressor: newZip},
	{name: "zip", rows: 16, filtered: true, newCompressor: newZip},
}

// deflaters outlive files, because a batch may hold thousands of small ones.
var deflaters = sync.Pool{New: func() any { return new(deflate.Encoder) }}

func newZip(h *picture.Header, level int, _ *buffer.Set) compressor {
	// Each of the two planes has half of the bytes of every sample.
	line := h.RowBytes() / 2
	channel := line / len(h.Channels)
	shape := deflate.Shape{Planes: 2, Distances: [4]int{2, channel, min(2*channel, line), line}}
	return func(dst, block []byte) []byte {
		deflater := deflaters.Get().(*deflate.Encoder)
		defer deflaters.Put(deflater)
		return deflater.Append(dst, block, level, shape)
	}
}
