package plan

import (
	"fmt"
	"strings"

	"github.com/imgconv/imgconv/internal/picture"
)

// chooseAlpha decides whether colour is multiplied or divided by alpha.
func (p *planner) chooseAlpha() {
	if !p.hasSourceAlpha() {
		if p.find(picture.AlphaName) != nil {
			p.Header.Alpha = picture.Premultiplied // the user's own, which changes no colour
		}
		if p.restores && p.record.Multiplied {
			p.Notes = append(p.Notes, "the colour stays multiplied by the alpha that --channels leaves out")
		}
		return
	}
	colours := p.colourRoutes()
	isLight := len(colours) > 0 && !colours[0].origin.Signed() && p.source.Geo == nil && p.Values != Keep
	p.Header.Alpha = p.source.Alpha
	switch {
	case p.format.Has(picture.Premultiplies):
		if p.source.Alpha == picture.Straight && isLight && !p.KeepAlpha {
			p.Header.Alpha, p.multiply = picture.Premultiplied, true
		}
	case p.record == nil:
	case !p.record.Multiplied:
		p.Header.Alpha = p.record.Alpha // whatever an EXR is meant to hold
	case p.restores && !p.KeepAlpha:
		p.Header.Alpha, p.divide = picture.Straight, true
	}
	if p.Header.Alpha == picture.Premultiplied && p.format.Has(picture.ExpectsStraight) {
		p.Notes = append(p.Notes, fmt.Sprintf("the colour stays premultiplied, though %s readers expect straight alpha", strings.ToUpper(p.format.Name)))
	}
	for _, r := range colours {
		r.coloured = r.coloured || p.multiply || p.divide
	}
}

// curvesPremultiplied reports whether colour must be divided by alpha before a curve.
func (p *planner) curvesPremultiplied() bool {
	if p.To == nil || p.fromSpace.IsLinear() && p.toSpace.IsLinear() {
		return false
	}
	keptStraight := p.record != nil && p.record.Alpha == picture.Straight && !p.record.Multiplied
	return p.hasSourceAlpha() && p.source.Alpha == picture.Premultiplied && !keptStraight
}

func (p *planner) hasSourceAlpha() bool {
	alpha := p.find(picture.AlphaName)
	return alpha != nil && alpha.Channel >= 0 && p.source.Channels[alpha.Channel].Name == picture.AlphaName
}

// colourRoutes returns the main colour channels, in their model's order.
func (p *planner) colourRoutes() []*route {
	for _, model := range picture.Models {
		if routes := p.findAll(model); routes != nil {
			return routes
		}
	}
	var routes []*route // what --channels left of a model
	for _, name := range picture.RGB {
		if r := p.find(name); r != nil {
			routes = append(routes, r)
		}
	}
	return routes
}
