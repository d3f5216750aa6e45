package plan

import (
	"fmt"

	"github.com/imgconv/imgconv/internal/kernel"
	"github.com/imgconv/imgconv/internal/sample"
)

// chooseScales gives each route its map.
func (p *planner) chooseScales() error {
	for i := range p.routes {
		r := &p.routes[i]
		if err := p.checkBits(r); err != nil {
			return err
		}
		if err := p.checkNotFlattened(r); err != nil {
			return err
		}
		r.whole = kernel.Map{From: r.from, To: r.to, Truncate: p.Truncate, OverflowToInfinity: p.OverflowToInfinity}
		p.read(r)
		p.write(r)
		r.whole.Scale = r.value.Then(r.store)
		r.whole.Kept = r.to.Float() && r.whole.Scale == kernel.Identity && !r.from.Float()
	}
	return nil
}

// values is how the route's integers are read and written.
func (p *planner) values(r *route) Values {
	switch {
	case p.keepsNumbers:
		return Keep
	case !r.isAlpha():
		return p.Values
	case r.from.Signed() != r.to.Signed() && !r.to.Float():
		return Unit // opaque stays opaque
	}
	return ""
}

// read sets the half of the route that finds a sample's value.
func (p *planner) read(r *route) {
	r.value = kernel.Identity
	switch {
	case r.from == sample.Unit16:
		r.whole.Ceiling = sample.UnitOne
	case r.from.Unsigned() && (p.values(r) != Keep || p.Bits != 0):
		r.whole.Ceiling = sample.FullScale(p.depth(r))
	case r.from.Signed() && p.values(r) == Unit:
		r.value = kernel.Over(sample.FullScale(p.depth(r) - 1))
		r.whole.Symmetric = true
	}
	if r.whole.Ceiling != 0 && (p.values(r) != Keep || r.from == r.to && r.to == sample.Unit16) {
		r.value = kernel.Over(r.whole.Ceiling)
	}
}

// write sets the half of the route that stores a value.
func (p *planner) write(r *route) {
	r.store = kernel.Identity
	if p.Bits != 0 && r.to.Unsigned() && !r.from.Unsigned() {
		r.whole.Max = sample.FullScale(p.Bits)
	}
	if r.to.Unsigned() && p.values(r) != Keep || r.to.Signed() && p.values(r) == Unit {
		_, r.store.Mul = r.whole.Limits()
	}
}

// checkBits refuses a depth that describes neither the input nor the output.
func (p *planner) checkBits(r *route) error {
	described := r.from
	if !described.Unsigned() {
		described = r.to
	}
	switch {
	case p.Bits == 0:
		return nil
	case !described.Unsigned():
		return usage(fmt.Sprintf("--bits is the depth of unsigned samples, and this converts %s to %s", r.from, r.to))
	case p.Bits > described.Bits():
		return usage(fmt.Sprintf("--bits %d is more than a %s has", p.Bits, described))
	}
	return nil
}

// checkNotFlattened refuses the defaults that would leave only black and white.
func (p *planner) checkNotFlattened(r *route) error {
	switch {
	case p.values(r) != "" || r.isAlpha():
		return nil
	case p.measured(r) && (r.to.Unsigned() || r.to == sample.Unit16):
		return usage(fmt.Sprintf("the %s samples are measurements, and %s stands for 0..1: "+
			"give --values keep or unit", r.from, r.to))
	case (r.from.Unsigned() || r.from == sample.Unit16) && r.to.Signed():
		return usage(fmt.Sprintf("the %s samples stand for 0..1, and %s holds whole numbers: "+
			"give --values keep or unit", r.from, r.to))
	}
	return nil
}
