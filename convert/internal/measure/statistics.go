package measure

import (
	"math"

	"github.com/imgconv/imgconv/convert/internal/plan"
	"github.com/imgconv/imgconv/internal/kernel"
	"github.com/imgconv/imgconv/internal/picture"
	"github.com/imgconv/imgconv/internal/sample"
)

// LeastExponent is the frexp exponent of the smallest float64, and exponents is how many a float64 can have.
const (
	LeastExponent = -1073
	exponents     = 1024 - LeastExponent + 1
)

// Statistics sum up a picture's values.
type Statistics struct {
	Channels []ChannelStatistics
	// Stops counts the finite values other than 0, by their exponent less LeastExponent.
	Stops [exponents]int64
}

// ChannelStatistics sum up one channel. A nodata sample counts only in Nodata.
type ChannelStatistics struct {
	Finite, NaN, Infinite, Nodata int64
	Values                        Extent
	Magnitudes                    Extent // of the absolute values other than 0
	Sum                           float64
	// Bits is the bitwise OR of the stored integers, without their signs.
	Bits uint64
	// The largest change that each type would make to a finite value.
	HalfError, UnitError float64
}

func emptyStatistics(channels int) *Statistics {
	s := &Statistics{Channels: make([]ChannelStatistics, channels)}
	for i := range s.Channels {
		s.Channels[i].Values, s.Channels[i].Magnitudes = NoExtent, NoExtent
	}
	return s
}

// The lanes of the program that splits each value and rounds it to half and unit16.
const (
	valueLane kernel.Lane = iota
	mantissaLane
	exponentLane
	halfLane
	unitLane
)

// NewStatistics returns a writer for the results of a plan, and the statistics that it fills in.
func NewStatistics(backend kernel.Backend, p *plan.Plan) (*Statistics, picture.Writer, error) {
	t := p.Header.Channels[0].Type
	program := &kernel.Program{
		Lanes: []sample.Type{t, t, sample.I32, sample.F16, sample.Unit16}, Inputs: 1, Outputs: 4,
		Steps: []kernel.Step{
			kernel.Frexp{Mantissa: mantissaLane, Exponent: exponentLane, Src: valueLane, Type: t},
			kernel.Convert{Dst: halfLane, Src: valueLane, Map: kernel.Map{From: t, To: sample.F16, Scale: kernel.Identity}},
			kernel.Convert{Dst: unitLane, Src: valueLane, Map: kernel.Map{From: t, To: sample.Unit16, Scale: kernel.Identity}},
		},
	}
	compiled, err := backend.Compile(program)
	total := emptyStatistics(len(p.Header.Channels))
	return total, reduction[*Statistics]{&p.Header, func(r *floatBand) (*Statistics, error) {
		found := emptyStatistics(len(r.lanes))
		for c, lane := range r.lanes {
			lanes := [][]byte{lane}
			for i, t := range program.Lanes[1:] {
				lanes = append(lanes, r.scratchLane(i, t))
			}
			if err := compiled.Run(lanes, new(kernel.Counts)); err != nil {
				return nil, err
			}
			found.count(p, c, r.values[c], lanes)
		}
		return found, nil
	}, total.Add}, err
}

func (s *Statistics) count(p *plan.Plan, channel int, values []float64, lanes [][]byte) {
	t, nodata := &s.Channels[channel], p.Header.Nodata
	if p.IsAlpha(channel) {
		nodata = nil
	}
	depth, _, number := p.Code(channel)
	powers, halves, codes := sample.View[int32](lanes[exponentLane]), sample.View[uint16](lanes[halfLane]), sample.View[uint16](lanes[unitLane])
	for i, x := range values {
		switch {
		case nodata != nil && (x == *nodata || math.IsNaN(x) && math.IsNaN(*nodata)):
			t.Nodata++
		case math.IsNaN(x):
			t.NaN++
		case !isFinite(x):
			t.Infinite++
		default:
			t.Finite, t.Sum = t.Finite+1, t.Sum+x
			t.Values.add(x)
			t.HalfError = larger(t.HalfError, x-float64(sample.HalfValue(halves[i])))
			t.UnitError = larger(t.UnitError, x-float64(codes[i])/sample.UnitOne)
			if x != 0 {
				t.Magnitudes.add(math.Abs(x))
				s.Stops[powers[i]-LeastExponent]++
			}
			if depth != 0 {
				t.Bits |= uint64(int64(math.Abs(number(x)) + 0.5))
			}
		}
	}
}

// larger returns the greater of size and |difference|. It is quicker than the built-in
// max, which must handle NaN and the sign of zero.
func larger(size, difference float64) float64 {
	if math.Abs(difference) > size {
		return math.Abs(difference)
	}
	return size
}

// Add adds the statistics of more rows of the same channels.
func (s *Statistics) Add(other *Statistics) error {
	for i, n := range &other.Stops {
		s.Stops[i] += n
	}
	for c, t := range other.Channels {
		s.Channels[c] = s.Channels[c].With(t)
	}
	return nil
}

// With returns the statistics of both channels' values together.
func (t ChannelStatistics) With(other ChannelStatistics) ChannelStatistics {
	return ChannelStatistics{
		t.Finite + other.Finite, t.NaN + other.NaN, t.Infinite + other.Infinite, t.Nodata + other.Nodata,
		t.Values.Union(other.Values), t.Magnitudes.Union(other.Magnitudes), t.Sum + other.Sum, t.Bits | other.Bits,
		max(t.HalfError, other.HalfError), max(t.UnitError, other.UnitError),
	}
}
