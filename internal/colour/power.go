package colour

import "math"

// power returns x^g to 13 digits, for g > 0 and x >= 0. It replaces math.Pow, whose
// last bits depend on the processor and would change the splines. The float64
// conversions in this file stop the compiler from fusing a multiply and an add.
func power(x, g float64) float64 {
	if x == 0 || g == 1 || !(x <= math.MaxFloat64) {
		return x
	}
	mantissa, exponent := splitNearOne(x)
	coarse, fine := float64(g*float64(exponent)), float64(g*log2NearOne(mantissa))
	whole := math.Round(coarse + fine)
	return math.Ldexp(exp2NearZero(coarse-whole+fine), int(whole))
}

// splitNearOne is [math.Frexp] with a mantissa from √½ to √2, where the series converges fastest.
func splitNearOne(x float64) (mantissa float64, exponent int) {
	if mantissa, exponent = math.Frexp(x); mantissa < math.Sqrt2/2 {
		return mantissa + mantissa, exponent - 1
	}
	return mantissa, exponent
}

// log2NearOne returns log2(x) for x near 1, from the series for ln(x) = 2 atanh((x-1) /
// (x+1)).
func log2NearOne(x float64) (sum float64) {
	s := (x - 1) / (x + 1)
	for n := 21.; n > 0; n -= 2 {
		sum = float64(sum*(s*s)) + 1/n
	}
	return sum * s * (2 / math.Ln2)
}

// exp2NearZero returns 2^x for x near 0, from its Taylor series.
func exp2NearZero(x float64) (sum float64) {
	for n := 14.; n > 0; n-- {
		sum = float64(sum*(x*math.Ln2/n)) + 1
	}
	return sum
}

// log2 and exp2 replace those of package math, for the same reason as power.
func log2(x float64) float64 {
	mantissa, exponent := splitNearOne(x)
	return float64(exponent) + float64(log2NearOne(mantissa))
}

func exp2(x float64) float64 {
	const beyondFloat64 = 2000
	x = min(max(x, -beyondFloat64), beyondFloat64)
	whole := math.Round(x)
	return math.Ldexp(exp2NearZero(x-whole), int(whole))
}
