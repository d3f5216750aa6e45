// Package measure has writers that take the place of an output, and keep figures
// or paint a picture to look at. Their channels are all F32 or all F64.
package measure

import (
	"reflect"
	"slices"

	"github.com/imgconv/imgconv/internal/buffer"
	"github.com/imgconv/imgconv/internal/picture"
	"github.com/imgconv/imgconv/internal/sample"
)

// A sink studies bands in parallel and merges the findings in the order of the
// rows, so that sums do not depend on threads.
type sink[Finding any] struct {
	header *picture.Header
	study  func(*rows) (Finding, error)
	merge  func(Finding) error
}

// rows is a band, as a dense lane for each channel.
type rows struct {
	y      int
	lanes  [][]byte
	values [][]float64 // the same, widened

	memory *buffer.Set
	spares [][]byte
}

// spare returns the i-th scratch lane, with room for samples of type t.
func (r *rows) spare(i int, t sample.Type) []byte {
	r.spares = append(r.spares, make([][]byte, max(0, i+1-len(r.spares)))...)
	r.spares[i] = r.memory.Resize(r.spares[i], len(r.values[0])*t.Size())
	return r.spares[i]
}

func (sink[Finding]) Rows() int    { return 1 }
func (sink[Finding]) Close() error { return nil }

// ExtraBytes counts the widened band, and a survey of each band until it is merged.
func (s sink[Finding]) ExtraBytes(bands, rows int) int {
	return 2*rows*s.header.RowBytes() + bands*len(s.header.Channels)*int(reflect.TypeFor[Tally]().Size())
}

func (s sink[Finding]) NewEncoder(memory *buffer.Set) picture.Encoder {
	return &student[Finding]{sink: s, rows: rows{memory: memory}}
}

type student[Finding any] struct {
	sink[Finding]
	rows
	data, widened []byte
	findings      []Finding
}

func (s *student[Finding]) Band(_, y, count int) picture.Band {
	h := s.header
	s.data, s.lanes, s.y = s.memory.Resize(s.data, count*h.RowBytes()), s.lanes[:0], y
	band := picture.Band{Data: s.data, Pitch: h.RowBytes() / len(h.Channels), Width: h.Width, Rows: count, Planes: picture.Planar(h, count*h.Width)}
	for _, p := range band.Planes {
		s.lanes = append(s.lanes, s.data[p.Offset:][:count*band.Pitch])
	}
	return band
}

func (s *student[Finding]) Encode() error {
	all := sample.View[float64](s.data)
	if s.header.Channels[0].Type == sample.F32 {
		s.widened = s.memory.Resize(s.widened, 2*len(s.data))
		all = sample.View[float64](s.widened)
		for i, x := range sample.View[float32](s.data) {
			all[i] = float64(x)
		}
	}
	s.values = slices.AppendSeq(s.values[:0], slices.Chunk(all, len(all)/len(s.lanes)))
	finding, err := s.study(&s.rows)
	s.findings = append(s.findings, finding)
	return err
}

func (s *student[Finding]) Flush() error {
	for _, finding := range s.findings {
		if err := s.merge(finding); err != nil {
			return err
		}
	}
	s.findings = s.findings[:0]
	return nil
}
