package exr

import (
	"github.com/imgconv/imgconv/internal/buffer"
	"github.com/imgconv/imgconv/internal/compress/deflate"
	"github.com/imgconv/imgconv/internal/compress/predict"
	"github.com/imgconv/imgconv/internal/picture"
)

func (w *writer) NewEncoder(memory *buffer.Set) picture.Encoder {
	e := &encoder{writer: w, memory: memory}
	e.band = picture.Band{Width: w.header.Width, Pitch: w.header.RowBytes(), Planes: w.planes}
	if w.method.newCompressor == nil {
		return storingEncoder{e}
	}
	e.compress = w.method.newCompressor(w.header, w.level, memory)
	return e
}

// An encoder compresses a block at a time.
type encoder struct {
	*writer
	memory   *buffer.Set
	compress compressor
	band     picture.Band
	top      int // the block's first row
	filter   predict.SplitBytes
	chunks   []byte
}

func (e *encoder) Band(_, y, _ int) picture.Band {
	e.top = y - y%e.method.rows
	e.band.Rows = min(e.top+e.method.rows, e.header.Height) - y
	if e.method.filtered {
		if y == e.top {
			e.filter = predict.SplitBytes{Block: e.memory.Resize(e.filter.Block, e.band.Rows*e.band.Pitch)}
		}
		e.band.Rows = min(e.band.Rows, max(e.grain/(e.band.Width*len(e.planes)), 1)) // to filter them out of the cache
	}
	e.band.Data = e.memory.Resize(e.band.Data, e.band.Rows*e.band.Pitch)
	return e.band
}

func (e *encoder) Encode() error {
	block := e.band.Data
	if e.method.filtered {
		if !e.filter.Add(block) {
			return nil
		}
		block = e.filter.Block
	}
	e.chunks = appendInts(e.memory.Reserve(e.chunks, chunkHead+deflate.Bound(len(block))), e.firstRow+e.top, 0)
	start := len(e.chunks)
	e.chunks = e.compress(e.chunks, block)
	if len(e.chunks)-start >= len(block) { // readers take that size to mean "stored"
		e.chunks = append(e.chunks[:start], block...)
		if e.method.filtered {
			predict.JoinBytes(e.chunks[start:], block)
		}
	}
	le.PutUint32(e.chunks[start-4:], uint32(len(e.chunks)-start))
	return nil
}

func (e *encoder) Flush() error {
	chunks := e.chunks
	e.chunks = e.chunks[:0]
	return e.writeChunks(chunks)
}

// A storingEncoder has its rows filled in place, between their chunks' heads.
type storingEncoder struct{ *encoder }

func (e storingEncoder) Band(_, y, rows int) picture.Band {
	band := e.band
	band.Start, band.Pitch, band.Rows = len(e.chunks)+chunkHead, chunkHead+e.band.Pitch, rows
	e.chunks = e.memory.Reserve(e.chunks, rows*band.Pitch)
	for row := range rows {
		e.chunks = appendInts(e.chunks, e.firstRow+y+row, e.band.Pitch)
		e.chunks = e.chunks[:len(e.chunks)+e.band.Pitch]
	}
	band.Data = e.chunks
	return band
}

func (storingEncoder) Encode() error { return nil }
