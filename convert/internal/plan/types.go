package plan

import (
	"fmt"
	"slices"
	"strings"

	"github.com/imgconv/imgconv/internal/picture"
	"github.com/imgconv/imgconv/internal/sample"
)

// CheckType refuses a type that the format does not store.
func CheckType(format *picture.Format, t sample.Type) error {
	if t == 0 || slices.Contains(format.Types, t) {
		return nil
	}
	var offered []string
	for _, t := range format.Types {
		offered = append(offered, t.String())
	}
	return usage(fmt.Sprintf("%s output stores %s, not %s", format.Name, strings.Join(offered, ", "), t))
}

func (p *planner) chooseTypes() error {
	common := p.Type
	if common == 0 && !p.format.Has(picture.MixesTypes) {
		common = p.smallestType(p.routes)
	}
	for i := range p.routes {
		r := &p.routes[i]
		if r.to = common; r.to == 0 {
			r.to = p.smallestType(p.routes[i : i+1])
		}
		p.keepsNumbers = p.keepsNumbers || p.Type == 0 && p.Values != Unit && r.from.Integer() && r.to.Integer() && !p.loses(r, r.to)
	}
	return nil
}

// smallestType picks the first of the format's types that loses nothing of the
// routes, or else its widest.
func (p *planner) smallestType(routes []route) sample.Type {
	for _, t := range p.format.Types {
		if !slices.ContainsFunc(routes, func(r route) bool { return p.loses(&r, t) }) {
			return t
		}
	}
	widest := slices.MaxFunc(p.format.Types, func(a, b sample.Type) int { return precision(a) - precision(b) })
	if widest.Float() {
		p.lose(fmt.Sprintf("%s has no type that holds %s samples exactly, so they are rounded to %s", p.format.Name, routes[0].from, widest))
	}
	return widest
}

// loses reports whether t could give two of the route's numbers one code, or is
// otherwise no default for it.
func (p *planner) loses(r *route, t sample.Type) bool {
	depth := p.depth(r)
	switch {
	case t == sample.Unit16:
		return r.from != sample.Unit16
	case r.from == sample.Unit16:
		return t != sample.U16 && precision(t) < precision(sample.F32) || t.Signed()
	case r.from == sample.F16 && p.format.Name == "tiff": // few programs open a half TIFF
		return !t.Float() || t == sample.F16
	case r.from.Float():
		return !t.Float() || t.Size() < r.from.Size()
	case t.Float():
		return depth > precision(t)
	case r.from.Signed():
		return !t.Signed() || p.Values == Unit || depth > t.Bits()
	}
	return t.Signed() && depth >= t.Bits() || depth > t.Bits() || t.Size() < r.from.Size()
}

// precision is the number of significant bits in t.
func precision(t sample.Type) int {
	switch t {
	case sample.F16:
		return 11
	case sample.F32:
		return 24
	case sample.F64:
		return 53
	default:
		return t.Bits()
	}
}

// depth is the number of bits that the route's stored numbers use.
func (p *planner) depth(r *route) int {
	if p.Bits != 0 && r.from.Unsigned() {
		return p.Bits
	}
	return p.source.Depth(r.from)
}
