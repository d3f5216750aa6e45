package record

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/fnv"
	"math"
	"slices"
	"sync/atomic"

	"github.com/imgconv/imgconv/internal/buffer"
	"github.com/imgconv/imgconv/internal/picture"
)

// PendingRowHash keeps the place of the hash in a record until the rows have been written.
const PendingRowHash = "0000000000000000"

// hashedRows is how many rows are hashed. A change of colour touches every row, and
// each one costs a reader a whole chunk.
const hashedRows = 5

// A rowHash sums a hash of each channel in a few rows spread over a page. It is of
// the samples' values, so it survives another compression, channel order or wider type.
type rowHash struct {
	header *picture.Header
	sum    atomic.Uint64
}

func (r *rowHash) rows() (rows []int) {
	for i := range hashedRows {
		rows = append(rows, (2*i+1)*r.header.Height/(2*hashedRows))
	}
	return slices.Compact(rows)
}

// add hashes those of the rows that lie in a band that starts at row top.
func (r *rowHash) add(band *picture.Band, top int) {
	var data []byte
	for _, y := range r.rows() {
		for c := 0; c < len(band.Planes) && top <= y && y < top+band.Rows; c++ {
			channel := &r.header.Channels[c]
			data = append(binary.LittleEndian.AppendUint32(data[:0], uint32(y)), channel.Name...)
			for x := range band.Width {
				value := channel.Type.Load(band.At(c, x, y-top))
				if math.IsNaN(value) {
					value = math.Float64frombits(0x7ff8 << 48)
				}
				data = binary.LittleEndian.AppendUint64(data, math.Float64bits(value))
			}
			hash := fnv.New64a()
			hash.Write(data)
			r.sum.Add(hash.Sum64())
		}
	}
}

func (r *rowHash) String() string { return fmt.Sprintf("%016x", r.sum.Load()) }

// Edited reports whether another program has changed the samples of the page that
// the record came with. A record with no hash is trusted.
func (r *Record) Edited(page picture.Reader) (bool, error) {
	if r.RowHash == "" || page.Access().Sequential {
		return false, nil
	}
	var memory buffer.Set
	defer memory.Release()
	hash, decoder := &rowHash{header: page.Header()}, page.NewDecoder(&memory)
	for _, y := range hash.rows() {
		band, err := decoder.Decode(y, 1)
		if err != nil {
			return false, err
		}
		hash.add(&band, y)
	}
	return hash.String() != r.RowHash, nil
}

// RowHasher wraps the writer of a header whose record has a [PendingRowHash]. It
// hashes the rows as they pass, and completes the record before the file is closed.
func RowHasher(writer picture.Writer, h *picture.Header) picture.Writer {
	return &hashingWriter{writer, rowHash{header: h}}
}

type hashingWriter struct {
	picture.Writer
	hash rowHash
}

func (w *hashingWriter) NewEncoder(memory *buffer.Set) picture.Encoder {
	return &hashingEncoder{Encoder: w.Writer.NewEncoder(memory), hash: &w.hash}
}

func (w *hashingWriter) Close() error {
	const key = `"rowHash":"`
	h := w.hash.header
	h.Record = bytes.Replace(h.Record, []byte(key+PendingRowHash), []byte(key+w.hash.String()), 1)
	return w.Writer.Close()
}

type hashingEncoder struct {
	picture.Encoder
	hash *rowHash
	band picture.Band
	top  int
}

func (e *hashingEncoder) Band(page, y, rows int) picture.Band {
	e.band, e.top = e.Encoder.Band(page, y, rows), y
	return e.band
}

func (e *hashingEncoder) Encode() error {
	e.hash.add(&e.band, e.top)
	return e.Encoder.Encode()
}
