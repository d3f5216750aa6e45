package plan

import (
	"fmt"
	"math"

	"github.com/imgconv/imgconv/internal/kernel"
	"github.com/imgconv/imgconv/internal/sample"
)

// chooseNodata decides what becomes of the samples that are missing.
func (p *planner) chooseNodata() error {
	if p.source.Nodata == nil && p.Fill != nil && p.main().from.Float() {
		p.source.Nodata = new(math.NaN()) // there is nothing else to fill
	}
	if main := p.main(); p.restores && p.record.Nodata != nil && p.record.Fill == nil {
		p.Header.Nodata = main.carry(float64(*p.record.Nodata))
	}
	for _, r := range p.routes {
		if p.source.Nodata == nil || !r.isData() {
			continue
		}
		nodata := *p.source.Nodata
		if r.from.Float() {
			nodata = roundNodata(r.from, nodata)
		}
		scaled := isFraction(r.from) && p.values(r) != Keep && p.Range == nil && (r.past == nil || p.Nodata != nil)
		if p.CarriesNodata || scaled && p.Fill == nil && !p.FillsNodata {
			// Scaled to 0..1 it is a value like any other, and only carried along.
			p.Header.Nodata = r.carry(nodata)
			continue
		}
		r.whole.HasNodata, r.whole.Nodata = true, nodata
		if err := p.chooseFill(r); err != nil {
			return err
		}
	}
	return nil
}

// carry gives the output's number for one of the origin's.
func (r *route) carry(number float64) *float64 {
	if r.recoloured { // no one number stands for it any more
		return nil
	}
	m := kernel.Map{From: sample.F64, To: r.to, Scale: r.value.Then(r.store), Max: r.whole.Max, Truncate: r.whole.Truncate}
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
	marks := true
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
	case p.restores && p.record.Nodata != nil && !p.looks && r.to.Holds(roundNodata(r.origin, float64(*p.record.Nodata))):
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
