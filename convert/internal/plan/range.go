package plan

import (
	"math"
	"strconv"
	"strings"

	"github.com/imgconv/imgconv/internal/kernel"
	"github.com/imgconv/imgconv/internal/option"
)

// toUnit is the map that takes Lo to 0 and Hi to 1. Its terms are whole numbers
// where the user typed short decimals, since 0.1 has no exact float.
func toUnit(r *option.Range) kernel.Affine {
	// Beyond this, a product with a 16-bit full scale would not be exact in a float64.
	const exactBelow = 1 << 36
	scale := math.Pow10(max(decimals(r.Lo), decimals(r.Hi)))
	if r.Auto || scale*max(math.Abs(r.Lo), math.Abs(r.Hi), 1) >= exactBelow {
		return kernel.Affine{Mul: 1, Add: 0 - r.Lo, Div: r.Hi - r.Lo}
	}
	lo, hi := math.Round(r.Lo*scale), math.Round(r.Hi*scale)
	return kernel.Affine{Mul: scale, Add: 0 - lo, Div: hi - lo}
}

// decimals counts the digits after the point in the shortest spelling of x.
func decimals(x float64) int {
	_, fraction, _ := strings.Cut(strconv.FormatFloat(x, 'f', -1, 64), ".")
	return len(fraction)
}
