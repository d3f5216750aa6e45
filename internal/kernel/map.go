package kernel

import (
	"math"

	"github.com/imgconv/imgconv/internal/sample"
)

// A Map turns one stored number into another, rounding once.
type Map struct {
	From, To sample.Type
	// Scale takes the stored number to the output's: the code of an integer
	// type, the value of a float, or 0..1 for Unit16.
	Scale Affine

	// Ceiling, unless 0, is the greatest number that the input should store.
	// Those above it are counted; a Unit16 above it is also read as it.
	Ceiling float64
	// Symmetric reads the least number of a signed input as the next one up.
	Symmetric bool

	// Nodata is a stored number, or NaN, that becomes Fill if HasNodata is set.
	HasNodata bool
	Nodata    float64
	// Fill is a number that To stores. NaN becomes it too, where To has no NaN.
	Fill float64
	// Reserve moves a valid result that equals Fill to the next number that To stores.
	Reserve bool
	// Uncounted leaves nodata out of the counts, for a program that meets it twice.
	Uncounted bool

	// Max, unless 0, lowers the greatest result of an integer output.
	Max float64
	// Truncate rounds down toward Unit16.
	Truncate bool
	// OverflowToInfinity lets a float output overflow, instead of saturating.
	OverflowToInfinity bool
	// CountInexact counts the results that a float output does not hold exactly.
	CountInexact bool
}

// Convert is the step that maps one lane to another.
type Convert struct {
	Dst, Src Lane
	Map
}

// Apply implements [Step].
func (c Convert) Apply(lanes [][]byte, counts *Counts) {
	dst, src := lanes[c.Dst], lanes[c.Src]
	for from, to := c.From.Size(), c.To.Size(); len(src) > 0; src, dst = src[from:], dst[to:] {
		c.To.Store(dst, c.One(c.From.Load(src), counts))
	}
}

// One maps a stored number to one that m.To stores.
func (m *Map) One(x float64, counts *Counts) float64 {
	if m.HasNodata && (x == m.Nodata || math.IsNaN(x) && math.IsNaN(m.Nodata)) {
		if !m.Uncounted {
			counts[Missing]++
		}
		return m.Fill
	}
	if m.Ceiling != 0 && x > m.Ceiling {
		counts[AboveScale]++
		if m.From == sample.Unit16 {
			x = m.Ceiling
		}
	}
	if m.Symmetric {
		_, top := m.From.Limits()
		x = max(x, -top)
	}
	y, remainder := m.Scale.At(x)
	if m.To != sample.F64 {
		y = toOdd(y, remainder)
	}
	switch {
	case m.To.Float():
		return m.reserve(m.toFloat(y, counts), y)
	case math.IsNaN(y):
		counts[NotANumber]++
		return m.Fill
	case m.To == sample.Unit16:
		return m.reserve(m.toUnit16(y, counts), y*sample.UnitOne)
	}
	return m.reserve(m.toInteger(y, counts), y)
}

func (m *Map) toFloat(y float64, counts *Counts) float64 {
	rounded := m.To.Round(y)
	switch {
	case math.IsInf(rounded, 0) && !math.IsInf(y, 0):
		if !m.OverflowToInfinity {
			counts[Overflowed]++
			_, top := m.To.Limits()
			return math.Copysign(top, y)
		}
	case m.CountInexact && rounded != y && !math.IsNaN(y):
		counts[Inexact]++
	}
	return rounded
}

// Limits gives the least and the greatest code of an integer or Unit16 output.
func (m *Map) Limits() (lo, hi float64) {
	lo, hi = m.To.Limits()
	if m.Max != 0 {
		hi = m.Max
	}
	return lo, hi
}

func (m *Map) toInteger(y float64, counts *Counts) float64 {
	lo, hi := m.Limits()
	return clamp(math.RoundToEven(y), lo, hi, counts)
}

// PacksExactly reports whether m takes unsigned samples to Unit16 with nothing
// else changing them, and so does not go through float32.
func (m *Map) PacksExactly() bool {
	return m.To == sample.Unit16 && m.From.Unsigned() && m.Ceiling != 0 && m.Scale == Over(m.Ceiling)
}

// Bias is what a float32 in [0, 1] is added to, so that the sum's mantissa holds
// its Unit16 code above eight spare bits.
func (m *Map) Bias() float32 {
	if m.Truncate {
		return 1
	}
	return 1 + 0x1p-16
}

func (m *Map) toUnit16(y float64, counts *Counts) float64 {
	if !m.PacksExactly() {
		sum := float32(clamp(float64(float32(y)), 0, 1, counts)) + m.Bias()
		return float64((math.Float32bits(sum) - math.Float32bits(1)) >> 8)
	}
	code := clamp(y, 0, 1, counts) * sample.UnitOne
	if m.Truncate {
		return math.Floor(code)
	}
	return math.RoundToEven(code) // never a tie: that would take a full scale that 2^16 divides
}

// reserve steps off Fill toward the exact result, unless that leaves the range.
func (m *Map) reserve(code, exact float64) float64 {
	if !m.Reserve || code != m.Fill {
		return code
	}
	lo, hi := m.Limits()
	return m.To.Next(code, code <= lo || code < hi && exact >= code)
}

func clamp(y, lo, hi float64, counts *Counts) float64 {
	if y < lo || y > hi {
		counts[Clamped]++
	}
	return min(max(y, lo), hi)
}
