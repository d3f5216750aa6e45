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
		common = p.smallestType(p.routes...)
	}
	for _, r := range p.routes {
		if r.to = common; r.to == 0 {
			r.to = p.smallestType(r)
		}
		if p.sparesType(r) {
			r.to = r.from
		}
	}
	if p.codesLab(common) && p.startsWithLab() {
		for i, r := range p.routes[:len(picture.Lab)] {
			if r.labOut = true; i > 0 {
				r.to = map[sample.Type]sample.Type{sample.U8: sample.I8, sample.U16: sample.I16}[common]
			}
		}
	}
	main := p.main()
	p.keepsNumbers = p.wantsNumbers(main) && p.holdsNumbers(main)
	if p.keepsNumbers && main.isShallow() && p.Values != Keep && !p.restores {
		p.Notes = append(p.Notes, fmt.Sprintf("the %d-bit numbers are kept, so white is %.0f (--type %s stretches them)",
			main.depth, main.white, main.to))
	}
	return nil
}

// wantsNumbers reports whether nothing that the user said asks for other numbers.
func (p *planner) wantsNumbers(r *route) bool {
	byDefault, asTheSource := p.Type == 0 && p.Values != Unit, p.restores && r.to == r.origin
	return (byDefault || asTheSource) && p.Range == nil && p.To == nil
}

// holdsNumbers reports whether the output's type has room for the origin's integers.
func (p *planner) holdsNumbers(r *route) bool {
	return r.origin.Integer() && r.to.Integer() && (r.to == r.origin && !r.labIn || !p.loses(r, r.to))
}

// isShallow reports whether the origin's white is short of the output's full scale.
func (r *route) isShallow() bool {
	return r.origin.Unsigned() && r.white < sample.FullScale(r.to.Bits())
}

// sparesType reports whether a channel keeps its type, whatever the others get.
func (p *planner) sparesType(r *route) bool {
	isRender := p.source.Windows != nil
	return p.format.Has(picture.Frames) && (r.id || p.SparesData && isRender && p.isExact(r.name))
}

// storesIDs reports whether the output's samples of type t are names, not values.
func (p *planner) storesIDs(t sample.Type) bool {
	return t == sample.U32 && p.format.Has(picture.Frames)
}

// shunsHalf reports whether half is no default, unless it goes back where it came from.
func (p *planner) shunsHalf() bool {
	return p.format.Has(picture.ShunsHalf) && (!p.restores || p.sourceFormat != p.format.Name)
}

// isExact knows the channels of a render that half would ruin: depth, and the
// hashes of Cryptomatte.
func (p *planner) isExact(name string) bool {
	dot := strings.LastIndex(name, ".")
	layer := name[:max(dot, 0)]
	return name[dot+1:] == "Z" || name == "ZBack" || strings.Contains(strings.ToLower(layer), "crypto") ||
		slices.ContainsFunc(p.source.Attributes, func(a picture.Attribute) bool {
			return strings.HasPrefix(a.Name, "cryptomatte/") && strings.HasSuffix(a.Name, "/name") && strings.HasPrefix(layer, string(a.Value))
		})
}

func (p *planner) codesLab(t sample.Type) bool {
	return p.format.Has(picture.CodesLab) && (t == sample.U8 || t == sample.U16) && p.Range == nil
}

func (p *planner) startsWithLab() bool {
	lab := p.findAll(picture.Lab)
	return lab != nil && slices.Equal(lab, p.routes[:len(lab)])
}

// smallestType picks the first of the format's types that loses nothing of the
// routes, or else its widest.
func (p *planner) smallestType(routes ...*route) sample.Type {
	if p.Range != nil && p.measured(p.main()) && slices.Contains(p.format.Types, sample.U16) {
		return sample.U16 // a range of measurements asks for a heightmap
	}
	for _, t := range p.format.Types {
		if !slices.ContainsFunc(routes, func(r *route) bool { return p.loses(r, t) }) {
			return t
		}
	}
	widest := p.format.Types[len(p.format.Types)-1]
	if p.format.Has(picture.Frames) {
		widest = sample.F32
	}
	if widest.Float() {
		p.lose(fmt.Sprintf("%s has no type that holds %s samples exactly, so they are rounded to %s", p.format.Name, routes[0].origin, widest))
	}
	return widest
}

// loses reports whether t could give two of the route's numbers one code, or is
// otherwise no default for it.
func (p *planner) loses(r *route, t sample.Type) bool {
	switch origin := r.origin; {
	case t == sample.Unit16:
		return origin != sample.Unit16
	case r.recoloured:
		return !t.Float() || t == sample.F16 && (r.from != sample.F16 || !p.format.Has(picture.Frames))
	case p.storesIDs(t):
		return !r.id && (origin != sample.U32 || p.Values != Keep)
	case origin == sample.Unit16:
		return t != sample.U16 && precision(t) < precision(sample.F32) || t.Signed()
	case r.labIn && p.codesLab(t) && p.startsWithLab():
		return t.Size() < origin.Size()
	case r.labIn && p.Values != Keep && !t.Float():
		return !p.codesLab(t) || t.Size() < origin.Size()
	case origin == sample.F16 && p.shunsHalf():
		return !t.Float() || t == sample.F16
	case origin.Float():
		return !t.Float() || t.Size() < origin.Size()
	case t.Float():
		return r.depth > precision(t) || p.Range != nil && t == sample.F16
	case origin.Signed():
		return !t.Signed() || p.Values == Unit && !p.restores || r.depth > t.Bits()
	default:
		return t.Signed() && r.depth >= t.Bits() || r.depth > t.Bits() || t.Size() < origin.Size()
	}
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
