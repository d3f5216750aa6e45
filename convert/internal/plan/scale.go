package plan

import (
	"cmp"
	"fmt"
	"math"

	"github.com/imgconv/imgconv/internal/colour"
	"github.com/imgconv/imgconv/internal/kernel"
	"github.com/imgconv/imgconv/internal/sample"
)

// chooseScales gives each route its map.
func (p *planner) chooseScales() error {
	for _, r := range p.routes {
		if err := cmp.Or(p.checkBits(r), p.checkNotFlattened(r), p.checkRange(r)); err != nil {
			return err
		}
		r.whole = kernel.Map{From: r.from, To: r.to, Truncate: p.Truncate, OverflowToInfinity: p.OverflowToInfinity}
		p.read(r)
		p.write(r)
		p.fit(r)
		if p.keepsNumbers && p.restores && r.origin.Unsigned() && !r.id {
			// The two cancel, and leave a value that alpha can divide.
			r.value, r.store = kernel.Over(r.white), kernel.Over(r.white).Inverse()
		}
		r.whole.Scale = r.undo.Then(r.value).Then(r.store)
		r.whole.Kept = r.to.Float() && !r.from.Float() && r.undo.Then(r.value) == kernel.Identity && p.Range == nil
	}
	if main := p.main(); p.fits(main) {
		_, top := main.whole.Limits()
		p.Notes = append(p.Notes, fmt.Sprintf("0 stands for %g, and %.0f for %g", p.Range.Lo, top, p.Range.Hi))
	}
	return nil
}

// measured reports whether the numbers are heights or the like, rather than light.
func (p *planner) measured(r *route) bool {
	if r.origin.Float() {
		wasSigned := r.past != nil && r.past.Type.Signed()
		return wasSigned || p.source.Nodata != nil || p.source.Geo != nil
	}
	return r.origin.Signed() && !r.labIn
}

func isFraction(t sample.Type) bool { return t.Unsigned() || t == sample.Unit16 }

// fits reports whether the range is of the stored numbers, rather than of the output's.
func (p *planner) fits(r *route) bool { return p.Range != nil && r.isData() && isFraction(r.to) }

// values is how the route's integers are read and written.
func (p *planner) values(r *route) Values {
	switch {
	case p.keepsNumbers || r.id || p.storesIDs(r.to) && p.Range == nil:
		return Keep
	case r.origin == sample.Unit16 && r.to == sample.Unit16:
		return "" // which keeps the codes
	case !r.isAlpha():
		return p.Values
	case isFraction(r.origin) && r.to.Signed():
		return Unit // opaque stays opaque
	}
	return ""
}

// read sets the move that finds a sample's value.
func (p *planner) read(r *route) {
	r.value = kernel.Identity
	values := p.values(r)
	switch {
	case p.fits(r):
		r.value = kernel.Affine{Mul: 1, Add: 0 - p.Range.Lo, Div: p.Range.Hi - p.Range.Lo}
	case values == Keep:
	case r.labIn:
		r.value = labValue(r.origin)
	case isFraction(r.origin):
		r.value = kernel.Over(r.white)
	case r.origin.Signed() && values == Unit:
		r.value = kernel.Over(sample.FullScale(r.depth - 1))
		r.whole.Symmetric = r.from == r.origin
	}
	switch {
	case r.from == sample.Unit16:
		r.whole.Ceiling = sample.UnitOne
	case r.from.Unsigned() && (r.value == kernel.Over(r.white) && !p.fits(r) || p.Bits != 0 && !r.id):
		r.whole.Ceiling = r.white
	}
}

// write sets the move that stores a value.
func (p *planner) write(r *route) {
	r.store = kernel.Identity
	values := p.values(r)
	if p.Bits != 0 && r.to.Unsigned() && !r.origin.Unsigned() {
		r.whole.Max = sample.FullScale(p.Bits)
	}
	if p.restores && p.keepsNumbers && r.to.Unsigned() && r.white < sample.FullScale(r.to.Bits()) {
		r.whole.Max = r.white
	}
	switch {
	case r.labOut && values != Keep:
		r.store = labValue(r.to).Inverse()
	case r.to.Unsigned() && (values != Keep || p.fits(r)), r.to.Signed() && values == Unit && p.Range == nil:
		_, r.store.Mul = r.whole.Limits()
	case p.Range != nil && r.isData() && !p.fits(r):
		r.store = kernel.Affine{Mul: p.Range.Hi - p.Range.Lo, Add: p.Range.Lo, Div: 1}
	}
}

// labValue reads TIFF's CIELAB: unsigned L is 0..100, and signed a and b have
// eight bits before the point.
func labValue(t sample.Type) kernel.Affine {
	if t.Unsigned() {
		return kernel.Affine{Mul: 100, Div: sample.FullScale(t.Bits())}
	}
	return kernel.Over(math.Ldexp(1, t.Bits()-8))
}

// checkBits refuses a depth that describes neither the input nor the output.
func (p *planner) checkBits(r *route) error {
	described := r.origin
	if !described.Unsigned() {
		described = r.to
	}
	switch {
	case p.Bits == 0 || r.id:
		return nil
	case !described.Unsigned():
		return usage(fmt.Sprintf("--bits is the depth of unsigned samples, and this converts %s to %s", r.origin, r.to))
	case p.Bits > described.Bits():
		return usage(fmt.Sprintf("--bits %d is more than a %s has", p.Bits, described))
	}
	return nil
}

// checkNotFlattened refuses the defaults that would leave only black and white.
func (p *planner) checkNotFlattened(r *route) error {
	const remedy = "--range LO:HI, --values keep or --values unit"
	switch {
	case p.values(r) != "" || p.Range != nil || !r.isData() || r.labOut:
		return nil
	case !r.to.Float() && (r.labIn && !r.recoloured || r.recoloured && p.To.Model != colour.RGB):
		return usage(fmt.Sprintf("Lab does not fit %s samples: use a float type, or %s", r.to, remedy))
	case p.measured(r) && isFraction(r.to) && p.restores && r.from == sample.Unit16:
		return usage(fmt.Sprintf("the source's %s samples were measurements, and %s stands for 0..1: give --no-restore", r.origin, r.to))
	case p.measured(r) && isFraction(r.to):
		return usage(fmt.Sprintf("the %s samples are measurements, and %s stands for 0..1: give --range auto, %s", r.origin, r.to, remedy))
	case isFraction(r.origin) && r.to.Signed():
		return usage(fmt.Sprintf("the %s samples stand for 0..1, and %s holds whole numbers: give %s", r.origin, r.to, remedy))
	}
	return nil
}

func (p *planner) checkRange(r *route) error {
	if p.Range != nil && p.Range.Auto && r.isData() && !p.fits(r) {
		return usage(fmt.Sprintf("--range auto fits the data to unsigned or unit16 samples, and the output's are %s", r.to))
	}
	return nil
}
