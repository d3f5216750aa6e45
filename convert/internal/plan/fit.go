package plan

import (
	"fmt"
	"math"

	"github.com/imgconv/imgconv/internal/kernel"
	"github.com/imgconv/imgconv/internal/sample"
)

// FitPower returns the power of two nearest to 1 that brings sizes from smallest
// to largest among half's normal numbers. Where they do not all fit, the largest do.
func FitPower(smallest, largest float64) int {
	const lowest, highest, mostPower = -13, 16, 1000 // the exponents of normal halves
	if largest == 0 {
		return 0
	}
	_, bottom := kernel.Frexp64(smallest)
	mantissa, top := kernel.Frexp64(largest)
	if math.Ldexp(mantissa, highest) > sample.MaxHalf {
		top++
	}
	return min(max(lowest-int(bottom), 0), highest-int(top), mostPower)
}

// Fits reports whether a channel of the output is scaled by the fit.
func (p *Plan) Fits(channel int) bool { return p.routes[channel].takesFit() }

func (r *route) takesFit() bool { return r.isData() && r.to == sample.F16 }

func (p *planner) fit(r *route) {
	if p.Fit != nil && r.takesFit() {
		r.store = r.store.Then(kernel.Affine{Mul: math.Ldexp(1, *p.Fit), Div: 1})
	}
}

func (p *planner) noteFit() error {
	switch {
	case p.Fit == nil:
	case p.Type != sample.F16:
		return usage("--fit scales into the range of half: use to-half, or --type f16")
	case *p.Fit != 0:
		p.Notes = append(p.Notes, fmt.Sprintf("scaled by 2^%d to fit half", *p.Fit))
	}
	return nil
}
