package plan

import (
	"github.com/imgconv/imgconv/convert/internal/record"
	"github.com/imgconv/imgconv/internal/kernel"
	"github.com/imgconv/imgconv/internal/picture"
	"github.com/imgconv/imgconv/internal/sample"
)

// remember writes the output's record, which passes the source's on if it has one.
func (p *planner) remember() (err error) {
	h := &p.Header
	if h.Record = nil; !p.format.Has(picture.Records) {
		return nil
	}
	next := p.recordSoFar()
	if p.To != nil {
		next.Format, next.Bits, next.White, next.Values = "", 0, 0, ""
	}
	p.rememberNodata(&next)
	if !p.hasSourceAlpha() {
		next.Alpha, next.Multiplied = h.Alpha, false
	}
	next.Multiplied = next.Multiplied || p.multiply
	next.Geo, next.ICC, next.Outline, next.Credit = record.NewGeo(h.Geo), h.ICC, h.Outline, nil
	if h.Artist != "" {
		next.Credit = &record.Credit{Artist: h.Artist, Copyright: h.Copyright}
	}
	next.Channels = nil
	for _, r := range p.routes {
		next.Channels = append(next.Channels, p.rememberChannel(r))
	}
	h.Record, err = next.Encode(h)
	return err
}

// recordSoFar is a copy of the input's record, or else a new one of the input itself.
func (p *planner) recordSoFar() record.Record {
	if p.record != nil {
		return *p.record
	}
	main := p.main()
	first := record.Record{Format: p.sourceFormat, Values: string(p.Values), Alpha: p.source.Alpha, Nodata: (*record.Number)(p.source.Nodata)}
	if main.origin.Integer() && main.depth != main.origin.Bits() {
		first.Bits = main.depth
	}
	if main.origin.Unsigned() && main.white != sample.FullScale(main.depth) {
		first.White = main.white
	}
	return first
}

func (p *planner) rememberNodata(next *record.Record) {
	main := p.main()
	if p.Nodata != nil && main.past != nil { // it is a number of this file, and the record's is the source's
		next.Nodata = (*record.Number)(p.Nodata)
		if main.past.Type != 0 {
			next.Nodata = (*record.Number)(mapped(kernel.Map{To: main.past.Type, Scale: main.toSource()}, *p.Nodata))
		}
	}
	next.Fill = nil
	switch replaced := main.whole.HasNodata; {
	case replaced && p.Header.Nodata != nil:
		next.Fill = (*record.Number)(p.Header.Nodata)
	case replaced && isFraction(p.rememberChannel(main).Type), !replaced && p.To != nil:
		next.Nodata = nil // with no fill it would be taken for a value that is carried along
	}
}

func (p *planner) rememberChannel(r *route) record.Channel {
	c, scale := record.Channel{Name: r.name, Type: r.origin, Calibration: r.calibration}, r.value.Then(r.store)
	switch like := p.main(); {
	case p.To != nil:
		c.Type, c.Calibration, scale = 0, picture.Calibration{}, r.store
	case r.past != nil:
		c.Type, c.Calibration = r.past.Type, r.past.Calibration
		scale = r.past.Affine().Then(fileValue(r.from).Inverse()).Then(scale)
	case like.past != nil: // a constant, beside channels that were something else
		source := route{name: r.name}
		if c.Type = like.past.Type; c.Type != 0 {
			source.setOrigin(c.Type, p.record.Bits, p.record.White)
		}
		scale = kernel.Identity
		if c.Type != sample.Unit16 {
			scale = kernel.Over(source.one(Values(p.record.Values)))
		}
	}
	c.Scale = [3]float64{scale.Mul, scale.Add, scale.Div}
	return c
}
