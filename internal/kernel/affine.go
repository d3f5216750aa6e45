package kernel

import "math"

// Affine is the function (x*Mul + Add) / Div. The divisor is kept apart because
// a ratio such as 1/65535 has no exact float.
type Affine struct {
	Mul, Add, Div float64
}

// Identity leaves numbers as they are.
var Identity = Affine{Mul: 1, Div: 1}

// Over divides by div.
func Over(div float64) Affine { return Affine{Mul: 1, Div: div} }

// Then returns the function that applies a and then b.
func (a Affine) Then(b Affine) Affine {
	// The float64 conversions stop the compiler from fusing a multiply and an add, so
	// every processor gets the same result.
	c := Affine{a.Mul * b.Mul, float64(a.Add*b.Mul) + float64(b.Add*a.Div), a.Div * b.Div}
	switch { // A whole ratio is reduced, so that [Map.Shortcut] recognises it.
	case c.Add == 0 && math.Mod(c.Div, c.Mul) == 0:
		return Over(c.Div / c.Mul)
	case c.Add == 0 && math.Mod(c.Mul, c.Div) == 0:
		return Affine{Mul: c.Mul / c.Div, Div: 1}
	}
	return c
}

// Inverse returns the function that undoes a.
func (a Affine) Inverse() Affine { return Affine{Mul: a.Div, Add: 0 - a.Add, Div: a.Mul} }

// At returns the float64 nearest to a(x), and a remainder that has the sign of the
// exact value minus that float. It tracks the rounding error of each operation, which
// gives about 100 bits: enough to tell a tie from a near miss in any narrower type.
func (a Affine) At(x float64) (nearest, remainder float64) {
	if a == Identity {
		return x, 0
	}
	product := float64(x * a.Mul)
	sum := product
	if a.Add != 0 { // Adding zero would lose the sign of -0.
		sum += a.Add
	}
	quotient := sum / a.Div
	if math.IsInf(quotient, 0) && !math.IsInf(x, 0) { // A finite input stays finite, so that it is counted as an overflow.
		return max(-math.MaxFloat64, min(x/a.Div*a.Mul, math.MaxFloat64)), 0
	}
	if sum == 0 || math.IsInf(quotient, 0) || math.IsNaN(quotient) {
		return quotient, 0
	}
	added := sum - product
	lost := (product - (sum - added)) + (a.Add - added) + math.FMA(x, a.Mul, -product)
	quotient += (math.FMA(-quotient, a.Div, sum) + lost) / a.Div
	return quotient, (math.FMA(-quotient, a.Div, sum) + lost) / a.Div
}

// toOdd moves an inexact result to the neighbour with an odd mantissa. Rounding
// that to a narrower type gives what rounding the exact value would.
func toOdd(nearest, remainder float64) float64 {
	bits := math.Float64bits(nearest)
	switch {
	case remainder == 0 || bits&1 == 1:
		return nearest
	case math.Signbit(remainder) == math.Signbit(nearest):
		return math.Float64frombits(bits + 1)
	case nearest == 0:
		return nearest
	}
	return math.Float64frombits(bits - 1)
}
