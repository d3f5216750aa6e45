// Package measure takes the place of an output, and keeps figures instead of samples.
package measure

import (
	"math"

	"github.com/imgconv/imgconv/internal/buffer"
	"github.com/imgconv/imgconv/internal/picture"
	"github.com/imgconv/imgconv/internal/sample"
)

// Extent is the least and the greatest of some finite numbers.
type Extent struct{ Min, Max float64 }

// Nothing is the extent of no numbers.
var Nothing = Extent{math.Inf(1), math.Inf(-1)}

// Empty reports whether the extent is of no numbers.
func (e Extent) Empty() bool { return e.Min > e.Max }

// Union covers both extents.
func (e Extent) Union(other Extent) Extent {
	return Extent{min(e.Min, other.Min), max(e.Max, other.Max)}
}

// Extents is a writer of F32 or F64 channels that finds the extent of all but alpha.
func Extents(h *picture.Header, total *Extent) picture.Writer {
	return sink[Extent]{
		header: h,
		study: func(lanes [][]byte, _ int) (Extent, error) {
			extent := Nothing
			for i, c := range h.Channels {
				switch {
				case c.Name == picture.AlphaName:
				case c.Type == sample.F32:
					extent = extent.Union(extentOf(sample.View[float32](lanes[i])))
				default:
					extent = extent.Union(extentOf(sample.View[float64](lanes[i])))
				}
			}
			return extent, nil
		},
		merge: func(extent Extent) error {
			*total = total.Union(extent)
			return nil
		},
	}
}

func extentOf[T float32 | float64](lane []T) Extent {
	lo, hi := T(math.Inf(1)), T(math.Inf(-1))
	for _, x := range lane {
		if (x < lo || x > hi) && x-x == 0 { // the difference is NaN unless x is finite
			lo, hi = min(lo, x), max(hi, x)
		}
	}
	return Extent{float64(lo), float64(hi)}
}

// A sink studies bands in parallel, as a dense lane for each channel, and merges
// the findings in the order of the rows, so that sums do not depend on threads.
type sink[Finding any] struct {
	header *picture.Header
	study  func(lanes [][]byte, y int) (Finding, error)
	merge  func(Finding) error
}

func (sink[Finding]) Rows() int    { return 1 }
func (sink[Finding]) Close() error { return nil }

func (s sink[Finding]) NewEncoder(memory *buffer.Set) picture.Encoder {
	return &student[Finding]{sink: s, memory: memory}
}

type student[Finding any] struct {
	sink[Finding]
	memory   *buffer.Set
	data     []byte
	lanes    [][]byte
	y        int
	findings []Finding
}

// Band needs channels of one size.
func (s *student[Finding]) Band(_, y, rows int) picture.Band {
	h := s.header
	s.data, s.lanes, s.y = s.memory.Resize(s.data, rows*h.RowBytes()), s.lanes[:0], y
	band := picture.Band{Data: s.data, Pitch: h.RowBytes() / len(h.Channels), Width: h.Width, Rows: rows, Planes: picture.Planar(h, rows*h.Width)}
	for _, p := range band.Planes {
		s.lanes = append(s.lanes, s.data[p.Offset:][:rows*band.Pitch])
	}
	return band
}

func (s *student[Finding]) Encode() error {
	finding, err := s.study(s.lanes, s.y)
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
