package exr

import (
	"fmt"
	"slices"

	"github.com/imgconv/imgconv/internal/buffer"
	"github.com/imgconv/imgconv/internal/chunk"
	"github.com/imgconv/imgconv/internal/compress"
	"github.com/imgconv/imgconv/internal/picture"
)

// A chunk of a scanline file starts with its first row and its size.
const chunkHead = 8

// Create writes a single-part scanline file.
func Create(sink picture.Sink, header *picture.Header, options picture.WriteOptions) (picture.Writer, error) {
	number := slices.IndexFunc(methods, func(m method) bool { return m.name == options.Compression })
	if number < 0 || number != uncompressed && methods[number].compressor.Coder().NewEncoder == nil {
		return nil, fmt.Errorf("%w: writing an EXR with compression %q", picture.ErrUnsupported, options.Compression)
	}
	head, err := encodeHeader(header, number)
	if err != nil {
		return nil, err
	}
	w := &writer{sink: sink, header: header, grain: options.Grain, coding: methods[number].coding(header)}
	w.coding.Params = compress.Params{Level: options.Level, Deflate: deflateShape(header)}
	w.grid = chunk.Grid{Width: header.Width, Height: header.Height, ChunkWidth: header.Width, ChunkHeight: methods[number].rows, Planes: 1}
	w.methodNumber, w.headerSize, w.tableAt = number, len(head), int64(len(head))
	w.chunkAt = w.tableAt + int64(w.grid.Count())*offsetSize
	if header.Windows != nil {
		w.firstRow = header.Windows.Data.Min.Y
	}
	return w, nil
}

// A writer is a [chunk.Sink]. It leaves room for the header and the offset table,
// and appends chunks after them.
type writer struct {
	sink     picture.Sink
	header   *picture.Header
	grid     chunk.Grid
	coding   chunk.Coding
	grain    int
	sequence chunk.Sequence
	// The header is encoded with methodNumber, and has headerSize bytes kept for it.
	methodNumber, headerSize int
	// firstRow is the coordinate of row 0, which chunks count from.
	firstRow int

	table            []byte // offsets not yet written
	tableAt, chunkAt int64  // where the next of each goes
}

func (w *writer) Rows() int             { return w.grid.ChunkHeight }
func (w *writer) Grid() chunk.Grid      { return w.grid }
func (w *writer) Coding() *chunk.Coding { return &w.coding }
func (w *writer) HeadSize() int         { return chunkHead }

func (w *writer) NewEncoder(memory *buffer.Set) picture.Encoder {
	return chunk.NewEncoder(w, w.grain, memory)
}

// Close writes the header last, since the record may hold a hash of the samples.
func (w *writer) Close() error {
	head, err := encodeHeader(w.header, w.methodNumber)
	if err != nil {
		return err
	}
	if len(head) != w.headerSize {
		return fmt.Errorf("the EXR's header went from %d to %d bytes while its rows were written", w.headerSize, len(head))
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

func (w *writer) WriteChunks(first chunk.Address, run []byte, sizes []int) error {
	if err := w.sequence.Advance(w, first, run, sizes); err != nil {
		return err
	}
	at := 0
	for i, size := range sizes {
		le.PutUint32(run[at:], uint32(w.firstRow+(first.Row+i)*w.grid.ChunkHeight))
		le.PutUint32(run[at+4:], uint32(size))
		w.table = le.AppendUint64(w.table, uint64(w.chunkAt)+uint64(at))
		at += chunkHead + size
	}
	if _, err := w.sink.WriteAt(run, w.chunkAt); err != nil {
		return err
	}
	w.chunkAt += int64(len(run))
	if len(w.table) >= 32<<10 {
		return w.flushTable()
	}
	return nil
}
