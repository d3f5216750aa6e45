package plan

import "github.com/imgconv/imgconv/internal/picture"

// chooseAlpha decides whether straight alpha is multiplied in.
func (p *planner) chooseAlpha() {
	alpha := p.find(picture.AlphaName)
	if alpha == nil {
		return
	}
	if alpha.Channel < 0 || p.source.Channels[alpha.Channel].Name != picture.AlphaName {
		p.Header.Alpha = picture.Premultiplied // the user's own, which changes no colour
		return
	}
	p.Header.Alpha = p.source.Alpha
	colours := p.colourRoutes()
	isLight := len(colours) > 0 && !colours[0].origin.Signed() && p.source.Geo == nil && p.Values != Keep
	if p.source.Alpha == picture.Straight && p.format.Has(picture.Premultiplies) && isLight && !p.KeepAlpha {
		p.Header.Alpha, p.multiply = picture.Premultiplied, true
		for _, r := range colours {
			r.coloured = true
		}
	}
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
