package cpu

import (
	"math"
	"unsafe"

	"github.com/imgconv/imgconv/internal/kernel"
	"github.com/imgconv/imgconv/internal/sample"
)

// Samples too wide for a table are scaled with one multiply and add, and rounded to
// the output's precision. Where the error of that leaves any doubt, or a sample
// meets a rare event, the estimate is NaN and the definition is asked instead. The
// results are exact float32s, which a second stage clamps and stores.

// A term is an operand, repeated to fill the widest vector.
type term [8]float64

func termOf(x float64) term { return term{x, x, x, x, x, x, x, x} }

// terms are the operands of an estimate. The generator repeats their order.
type terms struct {
	factor, offset term
	// An estimate is within |product| * doubt + offsetDoubt of the truth, several times over.
	doubt, offsetDoubt term
	// Its exponent bits, raised to leastBase, are a base. Results near it are two
	// reaches apart, which is also the last place of base * rounder.
	exponent, leastBase, reach, rounder term
	// The definition takes nodata, results beyond top, and those from avoidLo to avoidHi.
	nodata, top, avoidLo, avoidHi term
}

func newTerms(m *kernel.Map) *terms {
	s, nan, infinity := m.Scale, math.NaN(), math.Inf(1)
	offset := either(s.Add == 0, math.Copysign(0, -1), s.Add/s.Div) // which keeps the sign of a zero
	doubt := either(s == kernel.Identity, 0, 0x1p-48)
	exponent, leastBase, step, top := infinity, 0x1p-126, 0x1p-23, math.MaxFloat32 // as float32, which Unit16 goes through
	switch {
	case m.To == sample.F16:
		leastBase, step, top = 0x1p-14, 0x1p-10, sample.MaxHalf
	case m.To.Integer():
		exponent, leastBase, step = 0, 1, 1
	}
	avoidLo, avoidHi := nan, nan
	if lo, hi := m.Limits(); m.Reserve {
		unit, slack := either(m.To == sample.Unit16, 1./sample.UnitOne, 1), either(m.To == sample.Unit16, 1., 0)
		avoidLo, avoidHi = either(m.Fill == lo, -infinity, (m.Fill-slack)*unit), either(m.Fill == hi, infinity, (m.Fill+slack)*unit)
	}
	return &terms{
		termOf(s.Mul / s.Div), termOf(offset), termOf(doubt), termOf(math.Abs(offset) * doubt),
		termOf(exponent), termOf(leastBase), termOf(step / 2), termOf(step * 0x1.8p52),
		termOf(either(m.HasNodata, m.Nodata, nan)), termOf(top), termOf(avoidLo), termOf(avoidHi),
	}
}

// estimate is what the routines do to each sample.
func (t *terms) estimate(x float64) float64 {
	product := x * t.factor[0]
	y, margin := product+t.offset[0], math.Abs(product)*t.doubt[0]+t.offsetDoubt[0]
	base := max(math.Float64frombits(math.Float64bits(y)&math.Float64bits(t.exponent[0])), t.leastBase[0])
	rounder := float64(base * t.rounder[0])
	r := math.Copysign(y+rounder-rounder, y)
	sure := math.Abs(y-r)+margin < base*t.reach[0] && math.Abs(y) >= margin && math.Abs(r) <= t.top[0]
	if !sure || x == t.nodata[0] || t.avoidLo[0] <= r && r <= t.avoidHi[0] {
		return math.NaN()
	}
	return r
}

// The lanes of an estimator's own workspace.
const (
	wideLane kernel.Lane = iota
	estimateLane
	resultLane
)

type estimator struct {
	kernel.Convert
	// estimate counts the samples that it leaves NaN as such.
	estimate, store stage
}

// estimated returns the stage of a conversion from 32 or 64 bits.
func (r *routines) estimated(step kernel.Convert) stage {
	// The bound on the error needs terms that are far from underflow.
	size := math.Abs(step.Scale.Mul / step.Scale.Div)
	_, most := step.From.Limits()
	plain := !step.CountInexact && !step.Symmetric && !step.PacksExactly() && (step.Ceiling == 0 || step.Ceiling >= most && step.From.Integer())
	if !plain || size < 0x1p-500 || size > 0x1p500 || step.To.Size() > 2 && step.To != sample.F32 {
		return byDefinition(step)
	}
	return (&estimator{step, r.estimates(&step.Map), r.stores(&step.Map)}).run
}

func (r *routines) estimates(m *kernel.Map) stage {
	t, from := newTerms(m), m.From
	if code := map[sample.Type]routine{sample.F32: r.estimateFloat, sample.F64: r.estimateDouble}[from]; code != nil {
		c := &call{code: code, operands: (*float32)(unsafe.Pointer(t)), lanes: []argument{{estimateLane, sample.F32.Size()}, {wideLane, from.Size()}}}
		if math.IsNaN(t.estimate(0)) {
			c.ofZero[kernel.NotANumber] = 1
		}
		return c.run
	}
	return func(w *workspace, counts *kernel.Counts) {
		estimates := sample.View[float32](w.lanes[estimateLane])
		for i := range estimates {
			if estimates[i] = float32(t.estimate(from.Load(w.lanes[wideLane][i*from.Size():]))); estimates[i] != estimates[i] {
				counts[kernel.NotANumber]++
			}
		}
	}
}

func (r *routines) stores(m *kernel.Map) stage {
	step := kernel.Convert{Dst: resultLane, Src: estimateLane, Map: kernel.Map{
		From: sample.F32, To: m.To, Scale: kernel.Identity, Max: m.Max, Truncate: m.Truncate,
	}}
	lo, hi := m.Limits()
	switch {
	case !m.To.Integer():
		return r.convert(step)
	case m.To.Size() == 2 && r.wholeToWord != nil:
		return (&call{code: r.wholeToWord, operands: &[]float32{float32(lo), float32(hi)}[0], lanes: []argument{{resultLane, 2}, {estimateLane, 4}}}).run
	}
	return func(w *workspace, counts *kernel.Counts) {
		for i, whole := range sample.View[float32](w.lanes[estimateLane]) {
			code := float64(whole)
			if code < lo || code > hi {
				code = min(max(code, lo), hi)
				counts[kernel.Clamped]++
			}
			step.To.Store(w.lanes[resultLane][i*step.To.Size():], code)
		}
	}
}

func (e *estimator) run(w *workspace, counts *kernel.Counts) {
	if w.inner == nil {
		w.inner = &workspace{lanes: [][]byte{estimateLane: make([]byte, chainedBlock*sample.F32.Size()), resultLane: nil}}
	}
	for in, done := w.inner, 0; done < w.samples; done += in.samples {
		in.samples, in.counts = min(chainedBlock, w.samples-done), kernel.Counts{}
		in.lanes[wideLane] = w.lanes[e.Src][done*e.From.Size():][:in.samples*e.From.Size()]
		in.lanes[estimateLane] = in.lanes[estimateLane][:in.samples*sample.F32.Size()]
		in.lanes[resultLane] = w.lanes[e.Dst][done*e.To.Size():][:in.samples*e.To.Size()]
		if e.estimate(in, &in.counts); in.counts[kernel.NotANumber] > 0 {
			e.settle(in, counts)
		}
		e.store(in, counts)
	}
	w.inner.lanes[wideLane], w.inner.lanes[resultLane] = nil, nil // the pool must not keep the caller's memory alive
}

// settle asks the definition about each doubtful sample, but only once for a run of
// one number, as nodata comes in.
func (e *estimator) settle(w *workspace, counts *kernel.Counts) {
	var (
		events kernel.Counts
		asked  bool
		last   uint64
		result float32
	)
	estimates, unit := sample.View[float32](w.lanes[estimateLane]), either(e.To == sample.Unit16, 1./sample.UnitOne, 1)
	for i, estimate := range estimates {
		if estimate == estimate {
			continue
		}
		if x := e.From.Load(w.lanes[wideLane][i*e.From.Size():]); !asked || math.Float64bits(x) != last {
			events, asked, last = kernel.Counts{}, true, math.Float64bits(x)
			result = float32(e.One(x, &events) * unit)
		}
		estimates[i] = result
		counts.Add(&events)
	}
}
