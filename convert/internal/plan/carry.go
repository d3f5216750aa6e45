package plan

import (
	"slices"

	"github.com/imgconv/imgconv/internal/kernel"
	"github.com/imgconv/imgconv/internal/picture"
)

// describeOutput lists the channels, and keeps the metadata that is still true.
func (p *planner) describeOutput() {
	h := &p.Header
	for _, r := range p.routes {
		c := picture.Channel{Name: r.name, Type: r.to}
		if r.value.Then(r.store) == kernel.Identity && !r.recoloured { // it is of the source's numbers
			if c.Calibration = r.calibration; p.restores && r.past != nil {
				c.Calibration = r.past.Calibration
			}
		}
		h.Channels = append(h.Channels, c)
	}
	if p.Channels != nil || p.To != nil || p.Range != nil && !p.format.Has(picture.Records) {
		h.Outline = nil
	}
	if p.Channels != nil && !slices.Equal(h.Model(), p.source.Model()) {
		h.ICC = nil
	}
	p.stateSpace()
	for _, set := range p.Attributes {
		h.Attributes = append(slices.DeleteFunc(slices.Clone(h.Attributes), func(a picture.Attribute) bool { return a.Name == set.Name }), set)
	}
}
