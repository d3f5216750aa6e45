package exr

import (
	"slices"

	"github.com/imgconv/imgconv/codec/internal/deflate"
	"github.com/imgconv/imgconv/internal/buffer"
	"github.com/imgconv/imgconv/internal/picture"
)

// A chunk of a scanline file starts with its first row and its size.
const chunkHead = 8

// Create writes a single-part scanline file.
func Create(sink picture.Sink, header *picture.Header, options picture.WriteOptions) (picture.Writer, error) {
	number := slices.IndexFunc(methods, func(m method) bool { return m.name == options.Compression })
	head, err := encodeHeader(header, number)
	if err != nil {
		return nil, err
	}
	if _, err := sink.WriteAt(head, 0); err != nil {
		return nil, err
	}
	w := &writer{sink: sink, header: header, method: methods[number], level: options.Level, planes: rowPlanes(header), tableAt: int64(len(head))}
	w.chunkAt = w.tableAt + int64((header.Height+w.method.rows-1)/w.method.rows)*offsetSize
	return w, nil
}

// rowPlanes places the channels of a row in the order of their names.
func rowPlanes(h *picture.Header) []picture.Plane {
	planes := make([]picture.Plane, len(h.Channels))
	offset := 0
	for _, i := range storedOrder(h) {
		size := h.Channels[i].Type.Size()
		planes[i] = picture.Plane{Offset: offset, Step: size, Size: size}
		offset += h.Width * size
	}
	return planes
}

type writer struct {
	sink   picture.Sink
	header *picture.Header
	method method
	level  int
	planes []picture.Plane

	table            []byte // offsets not yet written
	tableAt, chunkAt int64  // where the next of each goes
}

func (w *writer) Rows() int    { return w.method.rows }
func (w *writer) Close() error { return w.flushTable() }

func (w *writer) flushTable() error {
	_, err := w.sink.WriteAt(w.table, w.tableAt)
	w.tableAt += int64(len(w.table))
	w.table = w.table[:0]
	return err
}

// writeChunks appends whole chunks to the file, and their offsets to the table.
func (w *writer) writeChunks(chunks []byte) error {
	for at := 0; at < len(chunks); at += chunkHead + int(le.Uint32(chunks[at+4:])) {
		w.table = le.AppendUint64(w.table, uint64(w.chunkAt)+uint64(at))
	}
	if _, err := w.sink.WriteAt(chunks, w.chunkAt); err != nil {
		return err
	}
	w.chunkAt += int64(len(chunks))
	if len(w.table) >= 32<<10 {
		return w.flushTable()
	}
	return nil
}

func (w *writer) NewEncoder(memory *buffer.Set) picture.Encoder {
	e := &encoder{writer: w, memory: memory}
	e.band = picture.Band{Width: w.header.Width, Pitch: w.header.RowBytes(), Planes: w.planes}
	if w.method.newCompressor == nil {
		return storingEncoder{e}
	}
	e.compress = w.method.newCompressor(w.header, w.level, memory)
	return e
}

type encoder struct {
	*writer
	memory   *buffer.Set
	compress compressor
	band     picture.Band
	y        int
	chunks   []byte
}

func (e *encoder) Band(_, y, rows int) picture.Band {
	e.y, e.band.Rows = y, rows
	e.band.Data = e.memory.Resize(e.band.Data, rows*e.band.Pitch)
	return e.band
}

func (e *encoder) Encode() error {
	y := e.y
	for block := range slices.Chunk(e.band.Data, e.method.rows*e.band.Pitch) {
		e.chunks = appendInts(e.memory.Reserve(e.chunks, chunkHead+deflate.Bound(len(block))), y, 0)
		start := len(e.chunks)
		e.chunks = e.compress(e.chunks, block)
		if len(e.chunks)-start >= len(block) { // readers take that size to mean "stored"
			e.chunks = append(e.chunks[:start], block...)
		}
		le.PutUint32(e.chunks[start-4:], uint32(len(e.chunks)-start))
		y += e.method.rows
	}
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
		e.chunks = appendInts(e.chunks, y+row, e.band.Pitch)
		e.chunks = e.chunks[:len(e.chunks)+e.band.Pitch]
	}
	band.Data = e.chunks
	return band
}

func (storingEncoder) Encode() error { return nil }
