package exr

import (
	"errors"
	"fmt"
	"sync"

	"github.com/imgconv/imgconv/codec/internal/exr/block"
	"github.com/imgconv/imgconv/codec/internal/exr/dwa"
	"github.com/imgconv/imgconv/codec/internal/exr/piz"
	"github.com/imgconv/imgconv/internal/buffer"
	"github.com/imgconv/imgconv/internal/compress/deflate"
	"github.com/imgconv/imgconv/internal/compress/inflate"
	"github.com/imgconv/imgconv/internal/compress/predict"
	"github.com/imgconv/imgconv/internal/picture"
)

// A compressor appends the compressed form of a block to dst, which has room for
// [deflate.Bound] of it. It serves one goroutine.
type compressor func(dst, src []byte) []byte

// A decompressor fills dst, a block of that shape, from all of src. It serves one
// goroutine.
type decompressor func(dst, src []byte, shape block.Shape) error

type method struct {
	name string
	rows int // in a chunk of a scanline file
	// ratio is more than any block shrinks by, so it bounds what a file can hold.
	ratio int64
	// filtered means that what is compressed has been through [predict.SplitBytes].
	filtered bool
	// newCompressor is nil if blocks are stored as they are, or never written.
	newCompressor func(h *picture.Header, level int, memory *buffer.Set) compressor
	// newDecompressor is nil if blocks are stored as they are.
	newDecompressor func(memory *buffer.Set) decompressor
}

const (
	zipRatio = 1032 // 258 bytes in two bits
	rleRatio = maxRun / 2
	dwaRatio = rleRatio * zipRatio // deflated runs, or a square of floats in two deflated halves
	b44Ratio = 11                  // 32 bytes in three
)

// methods is indexed by the number that the compression attribute stores.
var methods = []method{
	{name: "none", rows: 1, ratio: 1},
	{name: "rle", rows: 1, ratio: rleRatio, filtered: true, newCompressor: newRLE, newDecompressor: newUnRLE},
	{name: "zips", rows: 1, ratio: zipRatio, filtered: true, newCompressor: newZip, newDecompressor: newUnzip},
	{name: "zip", rows: 16, ratio: zipRatio, filtered: true, newCompressor: newZip, newDecompressor: newUnzip},
	{name: "piz", rows: 32, ratio: zipRatio, newCompressor: newPIZ, newDecompressor: newUnPIZ},
	{name: "pxr24", rows: 16, ratio: zipRatio * 4 / 3, newDecompressor: newUnPXR24},
	{name: "b44", rows: 32, ratio: b44Ratio, newDecompressor: newUnB44},
	{name: "b44a", rows: 32, ratio: b44Ratio, newDecompressor: newUnB44},
	{name: "dwaa", rows: 32, ratio: dwaRatio, newDecompressor: newUnDWA},
	{name: "dwab", rows: 256, ratio: dwaRatio, newDecompressor: newUnDWA},
}

// uncompressed is the number of the method "none".
const uncompressed = 0

// The two compressions that follow those are HTJ2K, of 256 and of 32 rows.
const lastHTJ2K = 11

// A pool lends coders, whose zero values are ready.
type pool[T any] struct{ sync.Pool }

func (p *pool[T]) get() *T {
	if coder, ok := p.Get().(*T); ok {
		return coder
	}
	return new(T)
}

// Coders outlive files, because a batch may hold thousands of small ones.
var (
	deflaters   pool[deflate.Encoder]
	inflaters   pool[inflate.Decoder]
	pizEncoders pool[piz.Encoder]
	pizDecoders pool[piz.Decoder]
	dwaDecoders pool[dwa.Decoder]
)

func newPIZ(h *picture.Header, _ int, _ *buffer.Set) compressor {
	shape := block.Shape{Width: h.Width}
	for _, i := range storedOrder(h) {
		shape.Channels = append(shape.Channels, block.Channel{Name: h.Channels[i].Name, Type: h.Channels[i].Type})
	}
	return func(dst, src []byte) []byte {
		encoder := pizEncoders.get()
		defer pizEncoders.Put(encoder)
		shape.Rows = len(src) / shape.RowBytes()
		return encoder.Append(dst, src, shape)
	}
}

func newUnPIZ(*buffer.Set) decompressor {
	return func(dst, src []byte, shape block.Shape) error {
		decoder := pizDecoders.get()
		defer pizDecoders.Put(decoder)
		return decoder.Decode(dst, src, shape)
	}
}

func newUnDWA(*buffer.Set) decompressor {
	return func(dst, src []byte, shape block.Shape) error {
		decoder := dwaDecoders.get()
		defer dwaDecoders.Put(decoder)
		return decoder.Decode(dst, src, shape)
	}
}

func newZip(h *picture.Header, level int, _ *buffer.Set) compressor {
	// Each of the two planes has half of the bytes of every sample.
	line := h.RowBytes() / 2
	channel := line / len(h.Channels)
	shape := deflate.Shape{Planes: 2, Distances: [4]int{2, channel, min(2*channel, line), line}}
	return func(dst, src []byte) []byte {
		deflater := deflaters.get()
		defer deflaters.Put(deflater)
		return deflater.Append(dst, src, level, shape)
	}
}

// inflateExactly decodes a zlib stream that must fill dst.
func inflateExactly(dst, src []byte) error {
	inflater := inflaters.get()
	defer inflaters.Put(inflater)
	n, err := inflater.Decode(dst, src)
	if err != nil {
		return err
	}
	return checkDecoded(n, len(dst))
}

func checkDecoded(got, want int) error {
	if got != want {
		return fmt.Errorf("it decodes to %d bytes, not %d", got, want)
	}
	return nil
}

func newUnzip(memory *buffer.Set) decompressor { return unfiltering(inflateExactly, memory) }

// unfiltering undoes the byte filter on what expand gives.
func unfiltering(expand func(dst, src []byte) error, memory *buffer.Set) decompressor {
	var filtered []byte
	return func(dst, src []byte, _ block.Shape) error {
		filtered = memory.Resize(filtered, len(dst))
		if err := expand(filtered, src); err != nil {
			return err
		}
		predict.JoinBytes(dst, filtered)
		return nil
	}
}

// blame calls a decompressor's error damage, unless it has a kind already.
func blame(m method, err error) error {
	if errors.Is(err, picture.ErrDamaged) || errors.Is(err, picture.ErrUnsupported) {
		return err
	}
	return fmt.Errorf("%w: %s data: %w", picture.ErrDamaged, m.name, err)
}
