package plan

import (
	"cmp"
	"math"
	"strconv"
	"strings"

	"github.com/imgconv/imgconv/internal/kernel"
)

// A Range is the numbers that stand for 0 and 1.
type Range struct {
	Lo, Hi float64
	Auto   bool // they come from the data
}

// GivenRange returns the range that reports speak of, or nil if there is none.
func (s *Settings) GivenRange() *Range { return cmp.Or(s.InputRange, s.Range) }

// NeedsExtent reports whether a range is to be found by reading the data.
func (s *Settings) NeedsExtent() bool { return s.GivenRange() != nil && s.GivenRange().Auto }

// WithExtent returns the settings with the automatic range set to what was found.
func (s Settings) WithExtent(lo, hi float64) Settings {
	if lo == hi { // a flat picture lies at the bottom of any range
		hi += max(1, hi, -hi)
	}
	if found := (&Range{lo, hi, true}); s.InputRange != nil {
		s.InputRange = found
	} else {
		s.Range = found
	}
	return s
}

// toUnit is the map that takes Lo to 0 and Hi to 1. Its terms are whole numbers
// where the user typed short decimals, since 0.1 has no exact float.
func (r *Range) toUnit() kernel.Affine {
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
