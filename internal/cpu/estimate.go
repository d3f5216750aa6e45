package cpu

import (
	"math"

	"github.com/imgconv/imgconv/internal/kernel"
	"github.com/imgconv/imgconv/internal/sample"
)

// An estimator converts samples that are too wide for a table. It scales each with
// one multiply and add, and asks the definition only about those that the error of
// that could round either way, or that meet a rare event.
type estimator struct {
	kernel.Convert
	factor, offset float64
	doubt          float64 // bounds the relative error of each term
	// Numbers outside least..most are not read as they are.
	least, most float64
	// nodata equals no number if there is none.
	nodata float64
}

// estimateBlock is how many numbers pass through the stack at once.
const estimateBlock = 256

func estimated(step kernel.Convert) stage {
	s := step.Scale
	e := &estimator{Convert: step, factor: s.Mul / s.Div, offset: s.Add / s.Div, least: math.Inf(-1), most: math.Inf(1), nodata: math.NaN()}
	if s.Add == 0 {
		e.offset = math.Copysign(0, -1) // which keeps the sign of a zero
	}
	if s != kernel.Identity {
		e.doubt = 0x1p-50
	}
	if step.Ceiling != 0 {
		e.most = step.Ceiling
	}
	if _, top := step.From.Limits(); step.Symmetric {
		e.least = -top
	}
	if step.HasNodata {
		e.nodata = step.Nodata
	}
	// The bound on the error needs terms that are far from underflow.
	if size := math.Abs(e.factor); size < 0x1p-500 || size > 0x1p500 || step.PacksExactly() || e.doubt != 0 && (step.Kept || step.To == sample.F64) {
		return byDefinition(step)
	}
	return e.run
}

func (e *estimator) run(w *workspace, counts *kernel.Counts) {
	var block [estimateBlock]float64
	for done := 0; done < w.samples; done += estimateBlock {
		numbers := block[:min(estimateBlock, w.samples-done)]
		load(numbers, w.lanes[e.Src][done*e.From.Size():], e.From)
		if e.To.Integer() {
			e.toIntegers(numbers, counts)
		} else {
			e.toFractions(numbers, counts)
		}
		store(w.lanes[e.Dst][done*e.To.Size():], numbers, e.To)
	}
}

// scale returns the estimate, and how far off it may be.
func (e *estimator) scale(x float64) (y, margin float64) {
	product := x * e.factor
	return product + e.offset, (math.Abs(product) + math.Abs(e.offset)) * e.doubt
}

func (e *estimator) ordinary(x float64) bool { return x != e.nodata && e.least <= x && x <= e.most }

func (e *estimator) toIntegers(numbers []float64, counts *kernel.Counts) {
	const rounder = 0x1.8p52 // floats near it are a whole number apart
	lo, hi := e.Limits()
	reserved, last := either(e.Reserve, e.Fill, math.NaN()), answer{}
	for i, x := range numbers {
		y, margin := e.scale(x)
		switch code := y + rounder - rounder; {
		case !e.ordinary(x):
			numbers[i] = last.of(&e.Map, x, counts)
		case lo <= code && code <= hi && code != reserved && math.Abs(y-code)+margin <= 0.5-e.doubt:
			numbers[i] = code
		case y+margin < lo-1 && lo != reserved:
			numbers[i] = lo
			counts[kernel.Clamped]++
		case y-margin > hi+1 && hi != reserved:
			numbers[i] = hi
			counts[kernel.Clamped]++
		default:
			numbers[i] = last.of(&e.Map, x, counts)
		}
	}
}

// toFractions serves the floats, and Unit16, which goes through float32.
func (e *estimator) toFractions(numbers []float64, counts *kernel.Counts) {
	lo, hi := e.To.Limits()
	if e.To == sample.Unit16 {
		hi = 1
	}
	reserved, bias, last := either(e.Reserve, e.Fill, math.NaN()), e.Bias(), answer{}
	for i, x := range numbers {
		y, margin := e.scale(x)
		near := e.round(y - margin)
		// A zero that a scale gives may have either sign.
		sure := e.ordinary(x) && lo <= near && near <= hi && (e.doubt == 0 || near != 0 && near == e.round(y+margin))
		if e.To == sample.Unit16 {
			near = float64((math.Float32bits(float32(near)+bias) - math.Float32bits(1)) >> 8)
			sure = sure && near != reserved
		}
		if !sure {
			near = last.of(&e.Map, x, counts)
		} else if e.Kept && e.To != sample.Unit16 && near != y {
			counts[kernel.Inexact]++
		}
		numbers[i] = near
	}
}

func (e *estimator) round(y float64) float64 {
	switch e.To {
	case sample.F16:
		return sample.F16.Round(y)
	case sample.F64:
		return y
	default:
		return float64(float32(y))
	}
}

// An answer is the definition's last one. What needs it comes in runs: nodata, NaN, black.
type answer struct {
	known  bool
	bits   uint64
	result float64
	events kernel.Counts
}

func (a *answer) of(m *kernel.Map, x float64, counts *kernel.Counts) float64 {
	if !a.known || a.bits != math.Float64bits(x) {
		*a = answer{known: true, bits: math.Float64bits(x)}
		a.result = m.One(x, &a.events)
	}
	counts.Add(&a.events)
	return a.result
}

func load(numbers []float64, lane []byte, t sample.Type) {
	switch t {
	case sample.U32:
		cast(numbers, sample.View[uint32](lane)[:len(numbers)])
	case sample.I32:
		cast(numbers, sample.View[int32](lane)[:len(numbers)])
	case sample.F32:
		cast(numbers, sample.View[float32](lane)[:len(numbers)])
	default:
		copy(numbers, sample.View[float64](lane))
	}
}

func store(lane []byte, numbers []float64, t sample.Type) {
	switch t {
	case sample.U8:
		cast(lane, numbers)
	case sample.U16, sample.Unit16:
		cast(sample.View[uint16](lane), numbers)
	case sample.I16:
		cast(sample.View[int16](lane), numbers)
	case sample.F32:
		cast(sample.View[float32](lane), numbers)
	default:
		for i, x := range numbers {
			t.Store(lane[i*t.Size():], x)
		}
	}
}

func cast[To, From sample.Number](dst []To, src []From) {
	dst = dst[:len(src)]
	for i, x := range src {
		dst[i] = To(x)
	}
}
