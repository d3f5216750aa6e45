package tiff

import (
	"bytes"

	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"

	"github.com/imgconv/imgconv/internal/buffer"
	"github.com/imgconv/imgconv/internal/compress/deflate"
	"github.com/imgconv/imgconv/internal/compress/lzw"
	"github.com/imgconv/imgconv/internal/compress/predict"
	"github.com/imgconv/imgconv/internal/picture"
)

// A compressor appends a strip to dst. It serves one goroutine at a time.
type compressor func(dst, strip []byte) []byte

// A coding is a compression that is written.
type coding struct {
	code          int64
	bound         func(size int) int // the room that compressing a strip takes
	newCompressor func(*writer) compressor
}

var codings = map[string]*coding{
	"":     nil,
	"none": nil,
	"zip":  {compressionDeflate, deflate.Bound, newDeflater},
	"lzw":  {compressionLZW, lzw.Bound, func(*writer) compressor { return new(lzw.Encoder).Append }},
	"zstd": {compressionZstd, func(size int) int { return size + size>>8 + 64 }, newZstdCompressor},
}

func newDeflater(w *writer) compressor {
	var encoder deflate.Encoder
	var shape deflate.Shape
	h := w.header
	copy(shape.Distances[:], []int{h.Channels[0].Type.Size(), h.PixelBytes(), h.RowBytes()})
	quick := func(dst, strip []byte) []byte { return encoder.Append(dst, strip, w.level, shape) }
	if w.level == 1 || w.level == 2 {
		return quick
	}
	return withGreedyDeflate(quick)
}

// withGreedyDeflate keeps the smaller of two streams. Where the bytes of samples
// alternate, short matches may save half of what a Huffman code leaves.
func withGreedyDeflate(first compressor) compressor {
	const greedyLevel = 2
	var other bytes.Buffer
	// Neither a valid level nor a write to memory can fail.
	greedy, _ := zlib.NewWriterLevel(&other, greedyLevel)
	return func(dst, strip []byte) []byte {
		other.Reset()
		greedy.Reset(&other)
		_, _ = greedy.Write(strip)
		_ = greedy.Close()
		start := len(dst)
		if dst = first(dst, strip); other.Len() < len(dst)-start {
			return append(dst[:start], other.Bytes()...)
		}
		return dst
	}
}

func newZstdCompressor(w *writer) compressor {
	// Only an invalid option fails. Noise has no matches, and still gains from entropy coding.
	encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.EncoderLevelFromZstd(w.level)),
		zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(writtenStripBytes), zstd.WithAllLitEntropyCompression(true))
	return func(dst, strip []byte) []byte { return encoder.EncodeAll(strip, dst) }
}

// A stripEncoder predicts each band into a strip, and compresses that when it is full.
type stripEncoder struct {
	*writer
	memory   *buffer.Set
	compress compressor
	canvas   picture.Canvas
	scratch  []byte // a row, for the floating-point predictor

	strip  []byte
	filled int // the rows of it that come before the canvas's

	gathered []byte
	sizes    []int // of the strips in gathered
}

func newStripEncoder(w *writer, memory *buffer.Set) *stripEncoder {
	return &stripEncoder{
		writer: w, memory: memory, compress: w.coding.newCompressor(w),
		canvas: picture.NewCanvas(w.header, picture.Interleaved(w.header), memory),
	}
}

func (e *stripEncoder) Band(_, y, rows int) picture.Band {
	if e.filled = y % e.stripRows; e.filled == 0 {
		e.strip = e.memory.Resize(e.strip, min(e.stripRows, e.header.Height-y)*e.canvas.Pitch)
	}
	e.canvas.Resize(min(rows, e.stripRows-e.filled))
	return e.canvas.Band
}

func (e *stripEncoder) Encode() error {
	pitch := e.canvas.Pitch
	for y := range e.canvas.Rows {
		e.predictRow(e.strip[(e.filled+y)*pitch:][:pitch], e.canvas.Data[y*pitch:][:pitch])
	}
	if (e.filled+e.canvas.Rows)*pitch == len(e.strip) {
		start := len(e.gathered)
		e.gathered = e.compress(e.memory.Reserve(e.gathered, e.coding.bound(len(e.strip))), e.strip)
		e.sizes = append(e.sizes, len(e.gathered)-start)
	}
	return nil
}

func (e *stripEncoder) predictRow(dst, row []byte) {
	samples, size := len(e.header.Channels), e.header.Channels[0].Type.Size()
	if e.predictor() == predictorHorizontal {
		predict.Difference(dst, row, size, samples*size)
		return
	}
	e.scratch = e.memory.Resize(e.scratch, len(row))
	predictFloat(dst, row, e.scratch, samples, size)
}

func (e *stripEncoder) Flush() error {
	for _, size := range e.sizes {
		e.addStrip(size)
	}
	err := e.write(e.gathered)
	e.gathered, e.sizes = e.gathered[:0], e.sizes[:0]
	return err
}
