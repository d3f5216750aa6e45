package plan

import (
	"fmt"
	"math"

	"github.com/imgconv/imgconv/internal/kernel"
	"github.com/imgconv/imgconv/internal/sample"
)

// chooseNodata decides what becomes of the samples that are missing.
func (p *planner) chooseNodata() error {
	main := p.main()
	if p.restores && p.record.Nodata != nil && p.record.Fill == nil {
		p.Header.Nodata = p.restoredNodata(main)
	}
	if p.source.Nodata == nil {
		p.source.Nodata = p.carriedNodata(main)
		p.carriedIn = p.source.Nodata != nil
	}
	if p.source.Nodata == nil && p.Fill != nil && main.from.Float() {
		p.source.Nodata = new(math.NaN()) // there is nothing else to fill
	}
	for _, r := range p.routes {
		if p.source.Nodata == nil || !r.isData() {
			continue
		}
		nodata := *p.source.Nodata
		if r.from.Float() {
			nodata = roundNodata(r.from, nodata)
		}
		if p.onlyCarries(r, nodata) {
			p.Header.Nodata = r.carry(r.whole.Scale, nodata)
			continue
		}
		r.whole.HasNodata, r.whole.Nodata, p.Header.Nodata = true, nodata, nil
		if err := p.chooseFill(r); err != nil {
			return err
		}
	}
	return nil
}

// carriedNodata finds the number that the source's nodata has in this file, if it
// was scaled like any other and alpha has not changed it since.
func (p *planner) carriedNodata(r *route) *float64 {
	if r.past == nil || !isFraction(r.past.Type) || p.record.Nodata == nil || p.record.Multiplied {
		return nil
	}
	if !r.past.Type.Holds(float64(*p.record.Nodata)) { // so no sample had it
		return nil
	}
	return mapped(kernel.Map{To: r.from, Scale: r.past.Affine()}, float64(*p.record.Nodata))
}

// onlyCarries reports whether nodata stays a value like any other, as it does
// where values are scaled to 0..1.
func (p *planner) onlyCarries(r *route, nodata float64) bool {
	switch {
	case p.CarriesNodata:
		return true
	case p.Fill != nil || p.FillsNodata || p.Range != nil:
		return false
	case p.carriedIn && p.restoresNodata(r) && !r.recoloured: // unless rounding has moved it off the source's number
		return *r.carry(r.whole.Scale, nodata) == *p.restoredNodata(r)
	case p.carriedIn:
		return true
	}
	return isFraction(r.from) && p.values(r) != Keep && (r.past == nil || p.Nodata != nil)
}

// restoresNodata reports whether what is missing gets the source's number again. A
// look has NaN instead, unless the source would only have carried that number along.
func (p *planner) restoresNodata(r *route) bool {
	return p.restores && p.record.Nodata != nil && (!p.looks || p.AsSource && isFraction(r.origin))
}

// restoredNodata gives the output's number for the recorded nodata.
func (p *planner) restoredNodata(r *route) *float64 {
	return r.carry(r.value.Then(r.store), float64(*p.record.Nodata))
}

// carry gives the output's number for one that scale takes there.
func (r *route) carry(scale kernel.Affine, number float64) *float64 {
	if r.recoloured { // no one number stands for it any more
		return nil
	}
	return mapped(kernel.Map{To: r.to, Scale: scale, Max: r.whole.Max, Truncate: r.whole.Truncate}, number)
}

// mapped takes any number through a map.
func mapped(m kernel.Map, number float64) *float64 {
	m.From = sample.F64
	return new(m.One(number, new(kernel.Counts)))
}

// roundNodata finds the stored number that a decimal stands for. Writers print
// the greatest float with too few digits, which can round beyond it.
func roundNodata(t sample.Type, nodata float64) float64 {
	if lo, hi := t.Limits(); !math.IsInf(nodata, 0) && math.Abs(nodata) < hi*(1+1e-5) && math.Abs(nodata) > hi {
		return min(max(nodata, lo), hi)
	}
	return t.Round(nodata)
}

// chooseFill sets what nodata becomes, and whether that still means "missing".
func (p *planner) chooseFill(r *route) error {
	m := &r.whole
	marks, restores := true, p.restoresNodata(r)
	switch {
	case p.Fill != nil:
		m.Fill, marks = *p.Fill, p.fits(r) || math.IsNaN(*p.Fill)
		if r.to == sample.Unit16 {
			m.Fill = math.RoundToEven(m.Fill * sample.UnitOne)
		}
		if lo, hi := m.Limits(); m.Fill < lo || m.Fill > hi || !r.to.Float() && !r.to.Holds(m.Fill) {
			return usage(fmt.Sprintf("--fill %g is not a number that the output's %s samples hold", *p.Fill, r.to))
		}
		m.Fill = r.to.Round(m.Fill)
	case p.format.Nodata != nil:
		m.Fill = *p.format.Nodata
	case restores && isFraction(r.origin) && !r.recoloured && r.origin.Holds(float64(*p.record.Nodata)):
		m.Fill, p.nodataRestored = *p.restoredNodata(r), true
	case restores && r.to.Holds(roundNodata(r.origin, float64(*p.record.Nodata))):
		m.Fill, p.nodataRestored = roundNodata(r.origin, float64(*p.record.Nodata)), true
	case r.to.Float():
		m.Fill = math.NaN()
	case r.from == sample.Unit16 && r.to == sample.Unit16 && p.Range == nil:
		m.Fill = m.Nodata
	case p.Range == nil && r.to.Integer() && r.to.Holds(m.Nodata):
		m.Fill = m.Nodata
	default:
		marks = p.Range != nil
	}
	if marks {
		m.Reserve, p.Header.Nodata = !r.to.Float(), new(m.Fill)
	}
	return nil
}
