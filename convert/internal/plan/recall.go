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
	p.restores = p.Restore && !p.format.Has(picture.Records) && !p.remaps()
	undoes := p.restores || p.To != nil && !p.remaps() // a curve needs the values that were, whatever the output
	ordered := make([]*route, len(p.routes))
	for i := range past.Channels {
		r := p.find(past.Channels[i].Name)
		if r.past, ordered[i] = &past.Channels[i], r; undoes {
			r.startFromSource(past)
		}
	}
	p.routes = ordered
	if p.restores {
		p.sourceFormat = past.Format
	}
	if values := Values(past.Values); undoes && !p.AsSource && (values != Keep || p.To == nil) { // no curve is of stored numbers
		p.Values = values
	}
}

// toSource takes a stored number of the file to the one that its source had.
func (r *route) toSource() kernel.Affine { return fileValue(r.from).Then(r.past.Affine().Inverse()) }

func (r *route) startFromSource(past *record.Record) {
	r.undo = r.toSource()
	switch {
	case r.past.Type != 0:
		r.setOrigin(r.past.Type, past.Bits, past.White)
	case r.from == sample.Unit16:
		r.undo = r.undo.Then(fileValue(r.from).Inverse())
	case r.undo != kernel.Identity:
		r.setOrigin(sample.F32, 0, 0)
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
	add(p.Type == 0 && main.to != main.from && main.past != nil && main.past.Type != 0, fmt.Sprintf("%s samples", main.to))
	add(main.whole.Scale != fileValue(main.from), "scale")
	add(p.divide, "straight alpha")
	add(p.Header.Nodata != nil, "nodata")
	add(p.Header.Geo != nil && p.format.Has(picture.Georeferences), "georeferencing")
	if parts != nil {
		p.Notes = append(p.Notes, fmt.Sprintf("restored the source's %s (--no-restore ignores the record)", strings.Join(parts, ", ")))
	}
}
