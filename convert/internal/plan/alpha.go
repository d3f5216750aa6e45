package plan

import (
	"slices"

	"github.com/imgconv/imgconv/internal/picture"
)

// chooseAlpha decides whether straight alpha is multiplied in.
func (p *planner) chooseAlpha() error {
	if !slices.ContainsFunc(p.routes, func(r route) bool { return r.isAlpha() }) {
		return nil
	}
	p.Header.Alpha = p.source.Alpha
	colours := p.colourRoutes()
	isLight := len(colours) > 0 && !colours[0].from.Signed() && p.source.Geo == nil && p.Values != Keep
	if p.source.Alpha == picture.Straight && p.format.Has(picture.Premultiplies) && isLight && !p.KeepAlpha {
		p.Header.Alpha, p.multiply = picture.Premultiplied, true
		for _, r := range colours {
			r.coloured = true
		}
	}
	return nil
}

// colourRoutes returns the main colour channels, in their model's order.
func (p *planner) colourRoutes() []*route {
	for _, model := range [][]string{picture.RGB, picture.Lab, picture.CMYK, picture.Grey} {
		var routes []*route
		for _, name := range model {
			if i := slices.IndexFunc(p.routes, func(r route) bool { return r.name == name }); i >= 0 {
				routes = append(routes, &p.routes[i])
			}
		}
		if len(routes) == len(model) {
			return routes
		}
	}
	return nil
}
