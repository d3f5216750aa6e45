package measure

import (
	"math"

	"github.com/imgconv/imgconv/internal/sample"
)

// roundedValues are one channel's values, with what half and unit16 make of each.
type roundedValues struct {
	values  []float64
	halves  []float32
	units   []uint16
	powers  []int32 // the frexp exponents
	weights []uint32
}

// count adds the values to stops, and returns their other statistics. If they come from
// integers, number takes a value back to one.
func (r *roundedValues) count(stops *[exponents]int64, nodata *float64, number func(float64) float64) (t ChannelStatistics) {
	missing := math.NaN() // which equals no value
	if nodata != nil {
		missing = *nodata
	}
	t.Values, t.Magnitudes = NoExtent, NoExtent
	for i := 0; i < len(r.values); i++ {
		if r.weights == nil && number == nil {
			if i = r.skim(i, &t, stops, missing); i == len(r.values) {
				break
			}
		}
		x, n := r.values[i], int64(1)
		if r.weights != nil {
			if n = int64(r.weights[i]); n == 0 {
				continue
			}
		}
		size := math.Abs(x)
		if !(size <= math.MaxFloat64) || x == missing {
			*t.countOf(x, nodata) += n
			continue
		}
		t.Finite, t.Sum = t.Finite+n, t.Sum+float64(x*float64(n))
		t.Values = t.Values.with(x)
		t.HalfError = larger(t.HalfError, x-float64(r.halves[i]))
		t.UnitError = larger(t.UnitError, x-float64(r.units[i])/sample.UnitOne)
		if x != 0 {
			t.Magnitudes = t.Magnitudes.with(size)
			stops[r.powers[i]-LeastExponent] += n
		}
		if number != nil {
			t.Bits |= uint64(int64(math.Abs(number(x)) + 0.5))
		}
	}
	return t
}

// skim counts the values from start on that set no new extreme, which is nearly all of them,
// in a loop that fits the registers. It returns the index of the first other one.
func (r *roundedValues) skim(start int, t *ChannelStatistics, stops *[exponents]int64, missing float64) int {
	values := r.values[start:]
	halves, units, powers := r.halves[start:][:len(values)], r.units[start:][:len(values)], r.powers[start:][:len(values)]
	low, high, smallest := t.Values.Min, t.Values.Max, t.Magnitudes.Min
	halfError, unitError, sum := t.HalfError, t.UnitError, t.Sum
	i := 0
	for ; i < len(values); i++ {
		x := values[i]
		half, unit := float64(halves[i]), float64(units[i])/sample.UnitOne
		if !(x >= low && x <= high) || x == missing || x-half > halfError || half-x > halfError || x-unit > unitError || unit-x > unitError {
			break
		}
		if x != 0 {
			if math.Abs(x) < smallest {
				break
			}
			stops[powers[i]-LeastExponent]++
		}
		sum += x
	}
	t.Finite, t.Sum = t.Finite+int64(i), sum
	return start + i
}

// countOf returns the count that x belongs to, which is nodata or not finite.
func (t *ChannelStatistics) countOf(x float64, nodata *float64) *int64 {
	switch {
	case nodata != nil && (x == *nodata || math.IsNaN(x) && math.IsNaN(*nodata)):
		return &t.Nodata
	case math.IsNaN(x):
		return &t.NaN
	}
	return &t.Infinite
}
