package measure

import (
	"math"

	"github.com/imgconv/imgconv/convert/internal/plan"
	"github.com/imgconv/imgconv/internal/buffer"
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
	valueLane   kernel.Lane = iota
	roundedLane             // the nearest half, as a float32
	unitLane
	exponentLane
	mantissaLane
	halfLane
)

// Gather returns the statistics of a plan's values. It calls run once, to take the page
// through that plan or a cheaper one to a writer.
func Gather(backend kernel.Backend, p *plan.Plan, run func(*plan.Plan, picture.Writer) error) (*Statistics, error) {
	t := p.Header.Channels[0].Type
	program := &kernel.Program{
		Lanes: []sample.Type{t, sample.F32, sample.Unit16, sample.I32, t, sample.F16}, Inputs: 1, Outputs: 3,
		Steps: []kernel.Step{kernel.Frexp{Mantissa: mantissaLane, Exponent: exponentLane, Src: valueLane, Type: t}},
	}
	for _, step := range [][2]kernel.Lane{{halfLane, valueLane}, {roundedLane, halfLane}, {unitLane, valueLane}} {
		dst, src := step[0], step[1]
		program.Steps = append(program.Steps, kernel.Convert{Dst: dst, Src: src, Map: kernel.Map{From: program.Lanes[src], To: program.Lanes[dst], Scale: kernel.Identity}})
	}
	round, err := backend.Compile(program)
	if err != nil {
		return nil, err
	}
	g, u := gatherer{p, round}, undecoded(p)
	if u == nil {
		total := emptyStatistics(len(p.Header.Channels))
		return total, run(p, reduction[*Statistics]{&p.Header, func(b *laneBand) (*Statistics, error) {
			return g.reduce(b, func(int) []uint32 { return nil })
		}, total.Add})
	}
	histograms := &histogramWriter{header: &u.Header}
	if err := run(u, histograms); err != nil {
		return nil, err
	}
	var memory buffer.Set
	defer memory.Release()
	table, err := tabulate(backend, p, &memory)
	if err != nil {
		return nil, err
	}
	return g.reduce(table, histograms.total)
}

// A gatherer works out the statistics of a plan's values.
type gatherer struct {
	plan  *plan.Plan
	round kernel.Kernel
}

// reduce sums up a band. The weights of a channel say how often each of its values occurs,
// and are nil for once each.
func (g gatherer) reduce(b *laneBand, weights func(channel int) []uint32) (*Statistics, error) {
	found := emptyStatistics(len(b.lanes))
	rounded, units, powers := b.scratchLane(0, sample.F32), b.scratchLane(1, sample.Unit16), b.scratchLane(2, sample.I32)
	for c, values := range b.widen() {
		if err := g.round.Run([][]byte{b.lanes[c], rounded, units, powers}, new(kernel.Counts)); err != nil {
			return nil, err
		}
		lane := roundedValues{values, sample.View[float32](rounded), sample.View[uint16](units), sample.View[int32](powers), weights(c)}
		nodata := g.plan.Header.Nodata
		if g.plan.IsAlpha(c) {
			nodata = nil
		}
		_, _, number := g.plan.Code(c)
		stops := &found.Stops
		if !g.plan.CountsInStops(c) {
			stops = new([exponents]int64)
		}
		found.Channels[c] = lane.count(stops, nodata, number)
	}
	return found, nil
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
