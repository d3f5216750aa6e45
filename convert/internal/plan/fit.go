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

// takesFit reports whether --fit scales the route.
func (r *route) takesFit() bool {
	return r.isData() && r.to == sample.F16 && r.pass != idPass && r.pass != hashPass
}

// fitFactor is what --fit multiplies the route's values by.
func (p *planner) fitFactor(r *route) float64 {
	if p.settings.Fit == nil || !r.takesFit() {
		return 1
	}
	return math.Ldexp(1, p.settings.Fit.Power)
}

// fitToHalf applies --fit.
func (p *planner) fitToHalf() error {
	switch {
	case p.settings.Fit == nil:
		return nil
	case p.settings.Type != sample.F16:
		return usage("--fit scales into the range of half: use to-half, or --type f16")
	case p.settings.Fit.Power != 0:
		p.note(fmt.Sprintf("scaled by 2^%d to fit half", p.settings.Fit.Power))
	}
	for _, r := range p.routes {
		r.store = r.store.Then(kernel.Affine{Mul: p.fitFactor(r), Div: 1})
		r.direct.Scale = r.undo.Then(r.value).Then(r.store)
	}
	return nil
}
