package plan

import (
	"math"

	"github.com/imgconv/imgconv/internal/kernel"
	"github.com/imgconv/imgconv/internal/picture"
	"github.com/imgconv/imgconv/internal/sample"
)

// chooseNodata decides what becomes of the samples that are missing.
func (p *planner) chooseNodata() error {
	for i := range p.routes {
		r := &p.routes[i]
		if p.source.Nodata == nil || r.isAlpha() {
			continue
		}
		nodata := *p.source.Nodata
		if r.from.Float() {
			nodata = r.from.Round(nodata)
		}
		if r.value != kernel.Identity && !r.from.Signed() {
			// Scaled to 0..1 it is a value like any other, and only carried along.
			p.Header.Nodata = new(r.whole.One(nodata, new(kernel.Counts)))
			continue
		}
		m := &r.whole
		m.HasNodata, m.Nodata, m.Fill = true, nodata, math.NaN()
		if !r.to.Float() {
			m.Fill, m.Reserve = 0, true
			if p.format.Nodata != nil {
				m.Fill = *p.format.Nodata
			} else if r.to != sample.Unit16 && r.to.Holds(nodata) {
				m.Fill = nodata
			}
		}
		p.Header.Nodata = new(m.Fill)
	}
	if !p.format.Has(picture.MarksNodata) {
		p.Header.Nodata = nil
	}
	return nil
}
