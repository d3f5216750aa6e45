package plan

import (
	"fmt"
	"strings"

	"github.com/imgconv/imgconv/convert/internal/record"
	"github.com/imgconv/imgconv/internal/kernel"
	"github.com/imgconv/imgconv/internal/picture"
	"github.com/imgconv/imgconv/internal/sample"
)

// A Source is a page, and what its file remembers of an earlier one.
type Source struct {
	*picture.Header
	Format string
	Record *record.Record // nil if there is none to trust
}

// Recall adds to a header what only its record holds.
func Recall(h *picture.Header, r *record.Record) *picture.Header {
	whole := *h
	whole.Geo, whole.ICC, whole.Outline = r.Geo.Tags(), r.ICC, r.Outline
	if r.Fill != nil {
		whole.Nodata = (*float64)(r.Fill)
	}
	if r.Credit != nil && (h.Copyright == r.Credit.Copyright || h.Copyright == r.Credit.Artist) { // else someone has changed it
		whole.Artist, whole.Copyright = r.Credit.Artist, r.Credit.Copyright
	}
	return &whole
}

// fileValue takes a stored number of an EXR or a .unit16 to its value.
func fileValue(t sample.Type) kernel.Affine {
	if t == sample.Unit16 {
		return kernel.Over(sample.UnitOne)
	}
	return kernel.Identity
}

// recall puts the routes in the recorded order. Toward a format with no record of
// its own, it makes them start from what the source was.
func (p *planner) recall() {
	past := p.record
	if past == nil {
		return
	}
	// The user's own mapping is of the numbers that the file holds.
	p.restores = p.Restore && !p.format.Has(picture.Records) && p.Range == nil && p.Values == "" && p.Bits == 0
	ordered := make([]*route, len(p.routes))
	for i := range past.Channels {
		r := p.find(past.Channels[i].Name)
		r.past, ordered[i] = &past.Channels[i], r
		if !p.restores && p.To == nil { // a curve needs the values that were, whatever the output
			continue
		}
		r.undo = fileValue(r.from).Then(r.past.Affine().Inverse())
		if r.past.Type != 0 {
			r.setOrigin(r.past.Type, past.Bits, past.White)
		} else if r.from == sample.Unit16 {
			r.undo = r.undo.Then(fileValue(r.from).Inverse())
		} else if r.undo != kernel.Identity {
			r.setOrigin(sample.F32, 0, 0)
		}
	}
	p.routes = ordered
	if p.restores {
		p.Values, p.sourceFormat = Values(past.Values), past.Format
	}
}

// noteRestored says in one line what the record brought back.
func (p *planner) noteRestored() {
	if !p.restores {
		return
	}
	var parts []string
	add := func(applies bool, part string) {
		if applies {
			parts = append(parts, part)
		}
	}
	main := p.main()
	add(p.Type == 0 && main.to != main.from, fmt.Sprintf("%s samples", main.to))
	add(main.whole.Scale != fileValue(main.from), "scale")
	add(p.divide, "straight alpha")
	add(p.Header.Nodata != nil, "nodata")
	add(p.Header.Geo != nil && p.format.Has(picture.Georeferences), "georeferencing")
	if parts != nil {
		p.Notes = append(p.Notes, fmt.Sprintf("restored the source's %s (--no-restore ignores the record)", strings.Join(parts, ", ")))
	}
}

// remember writes the output's record, which passes the source's on if it has one.
func (p *planner) remember() (err error) {
	h := &p.Header
	if h.Record = nil; !p.format.Has(picture.Records) {
		return nil
	}
	main := p.main()
	next := record.Record{Format: p.sourceFormat, Values: string(p.Values), Alpha: p.source.Alpha, Nodata: (*record.Number)(p.source.Nodata)}
	if main.origin.Integer() && main.depth != main.origin.Bits() {
		next.Bits = main.depth
	}
	if main.origin.Unsigned() && main.white != sample.FullScale(main.depth) {
		next.White = main.white
	}
	if p.record != nil {
		next = *p.record
	}
	if p.To != nil {
		next.Format, next.Bits, next.White, next.Values = "", 0, 0, ""
		if !main.whole.HasNodata {
			next.Nodata = nil
		}
	}
	if !p.hasSourceAlpha() {
		next.Alpha, next.Multiplied = h.Alpha, false
	}
	next.Multiplied = next.Multiplied || p.multiply
	if next.Fill = nil; main.whole.HasNodata {
		next.Fill = (*record.Number)(h.Nodata)
	}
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

func (p *planner) rememberChannel(r *route) record.Channel {
	c, scale := record.Channel{Name: r.name, Type: r.origin, Calibration: r.calibration}, r.value.Then(r.store)
	switch like := p.main(); {
	case p.To != nil:
		c.Type, c.Calibration, scale = 0, picture.Calibration{}, r.store
	case r.past != nil:
		c.Type, c.Calibration = r.past.Type, r.past.Calibration
		scale = r.past.Affine().Then(fileValue(r.from).Inverse()).Then(scale)
	case like.past != nil: // a constant, beside channels that were something else
		if c.Type, scale = like.past.Type, kernel.Identity; c.Type.Unsigned() {
			scale = kernel.Over(whiteOf(c.Type, p.record.Bits, p.record.White))
		}
	}
	c.Scale = [3]float64{scale.Mul, scale.Add, scale.Div}
	return c
}
