package exr

import (
	"fmt"
	"slices"

	"github.com/imgconv/imgconv/internal/picture"
)

// A chunk of a scanline file starts with its first row and its size.
const chunkHead = 8

// Create writes a single-part scanline file.
func Create(sink picture.Sink, header *picture.Header, options picture.WriteOptions) (picture.Writer, error) {
	number := slices.IndexFunc(methods, func(m method) bool { return m.name == options.Compression })
	if number < 0 || number != uncompressed && methods[number].newCompressor == nil {
		return nil, fmt.Errorf("%w: writing an EXR with compression %q", picture.ErrUnsupported, options.Compression)
	}
	head, err := encodeHeader(header, number)
	if err != nil {
		return nil, err
	}
	w := &writer{sink: sink, header: header, method: methods[number], level: options.Level, grain: options.Grain, planes: rowPlanes(header)}
	w.methodNumber, w.headSize, w.tableAt = number, len(head), int64(len(head))
	w.chunkAt = w.tableAt + int64(ceilDiv(header.Height, w.method.rows))*offsetSize
	if header.Windows != nil {
		w.firstRow = header.Windows.Data.Min.Y
	}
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
	grain  int
	planes []picture.Plane
	// The header is encoded with methodNumber, and has headSize bytes kept for it.
	methodNumber, headSize int
	// firstRow is the coordinate of row 0, which chunks count from.
	firstRow int

	table            []byte // offsets not yet written
	tableAt, chunkAt int64  // where the next of each goes
}

func (w *writer) Rows() int { return w.method.rows }

// Close writes the header last, since the record may hold a hash of the samples.
func (w *writer) Close() error {
	head, err := encodeHeader(w.header, w.methodNumber)
	if err != nil {
		return err
	}
	if len(head) != w.headSize {
		return fmt.Errorf("the EXR's header went from %d to %d bytes while its rows were written", w.headSize, len(head))
	}
	if _, err := w.sink.WriteAt(head, 0); err != nil {
		return err
	}
	return w.flushTable()
}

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
