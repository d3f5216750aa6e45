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
		if r.value.Then(r.store) == kernel.Identity { // it is of the source's numbers
			if c.Calibration = r.calibration; p.restores && r.past != nil {
				c.Calibration = r.past.Calibration
			}
		}
		h.Channels = append(h.Channels, c)
	}
	if p.Channels != nil || p.Range != nil && !p.format.Has(picture.Records) {
		h.Outline = nil
	}
	if p.Channels != nil && !slices.Equal(colourModel(h), colourModel(&p.source)) {
		h.ICC = nil
	}
	for _, set := range p.Attributes {
		h.Attributes = append(slices.DeleteFunc(slices.Clone(h.Attributes), func(a picture.Attribute) bool { return a.Name == set.Name }), set)
	}
}

// colourModel returns the names of the picture's main colour channels, or nil.
func colourModel(h *picture.Header) []string {
	for _, model := range picture.Models {
		if !slices.ContainsFunc(model, func(name string) bool { return h.Index(name) < 0 }) {
			return model
		}
	}
	return nil
}
