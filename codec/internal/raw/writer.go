package raw

import (
	"github.com/imgconv/imgconv/internal/buffer"
	"github.com/imgconv/imgconv/internal/picture"
	"github.com/imgconv/imgconv/internal/shuffle"
)

// Create writes the array, and calls finish to complete the file. The sink gets
// the bytes of an interleaved array in order.
func (a Array) Create(sink picture.Sink, header *picture.Header, finish func() error) picture.Writer {
	return writer{a, sink, header, finish}
}

// PadToWord ends an odd count of unit16 codes with a zero one.
func (a Array) PadToWord(sink picture.Sink) error {
	_, err := sink.WriteAt(make([]byte, a.wordPadding()), a.End())
	return err
}

type writer struct {
	array  Array
	sink   picture.Sink
	header *picture.Header
	finish func() error
}

func (w writer) Rows() int    { return 1 }
func (w writer) Close() error { return w.finish() }

func (w writer) NewEncoder(memory *buffer.Set) picture.Encoder {
	return &encoder{writer: w, memory: memory, band: w.array.band(w.header)}
}

// An encoder's bands are the very bytes that it writes.
type encoder struct {
	writer
	memory *buffer.Set
	band   picture.Band
	data   []byte
	pieces []piece // data, in order
}

// A piece is one plane of one band.
type piece struct {
	offset int64
	size   int
}

func (e *encoder) Band(page, y, rows int) picture.Band {
	a := e.array
	planeBytes, start := rows*e.band.Pitch, len(e.data)
	e.data = e.memory.Reserve(e.data, a.planes()*planeBytes)[:start+a.planes()*planeBytes]
	for plane := range a.planes() {
		e.pieces = append(e.pieces, piece{a.rowOffset(page, plane, y), planeBytes})
	}
	e.band.Data, e.band.Rows = e.data[start:], rows
	a.spacePlanes(&e.band, planeBytes)
	return e.band
}

func (e *encoder) Encode() error {
	if e.array.BigEndian {
		shuffle.Swap(e.band.Data, e.array.Type.Size())
	}
	return nil
}

func (e *encoder) Flush() error {
	data := e.data
	for _, p := range e.pieces {
		if _, err := e.sink.WriteAt(data[:p.size], p.offset); err != nil {
			return err
		}
		data = data[p.size:]
	}
	e.data, e.pieces = e.data[:0], e.pieces[:0]
	return nil
}
