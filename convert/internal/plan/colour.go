package plan

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/imgconv/imgconv/internal/colour"
	"github.com/imgconv/imgconv/internal/picture"
)

var modelChannels = map[colour.Model][]string{colour.RGB: picture.RGB, colour.Lab: picture.Lab, colour.Oklab: picture.Oklab}

// Space returns the colour space of a page: the given one, completed by what the
// file says, or else the file's. It is nil if neither says.
func Space(h *picture.Header, given *colour.Space) (*colour.Space, error) {
	stated, err := statedSpace(h)
	switch {
	case given == nil:
		return stated, err
	case stated == nil:
		return given, nil
	}
	return given.With(stated.Primaries), nil
}

func statedSpace(h *picture.Header) (*colour.Space, error) {
	numbers, hasNumbers := h.Chromaticities()
	switch model := h.Model(); {
	case slices.Equal(model, picture.Lab):
		return colour.Named("lab"), nil
	case slices.Equal(model, picture.Oklab):
		return colour.Named("oklab"), nil
	case hasNumbers:
		return colour.FromChromaticities(numbers)
	case h.ICC != nil:
		return colour.ReadProfile(h.ICC)
	}
	return nil, nil
}

// chooseColour marks the routes that change their space, and names them anew.
func (p *planner) chooseColour() (err error) {
	if p.To == nil {
		return nil
	}
	routes := p.colourRoutes()
	if len(routes) != 3 && (len(routes) != 1 || routes[0].name != picture.Grey[0]) {
		return fmt.Errorf("%w: --to converts grey, RGB or Lab, and the channels are %q", picture.ErrUnsupported, p.source.Names())
	}
	if p.fromSpace, err = Space(&p.source, p.From); err != nil {
		return fmt.Errorf("%w: %w; --from overrides it", picture.ErrUnsupported, err)
	}
	if p.fromSpace == nil {
		return usage("the file does not say what colour space it is in: give --from")
	}
	p.toSpace = p.To.With(p.fromSpace.Primaries)
	if err := p.checkSpaces(len(routes) == 1); err != nil {
		return picture.Usage(err)
	}
	for i, r := range routes {
		r.recoloured, r.coloured = true, true
		if name := modelChannels[p.To.Model][i]; len(routes) == 3 && r.name != name {
			if p.find(name) != nil {
				return usage(fmt.Sprintf("--to %s makes a channel %s, and there is one already: rename it with --channels", p.To.Name, name))
			}
			r.name = name
		}
	}
	p.warnOfLayers()
	return nil
}

func (p *planner) checkSpaces(grey bool) error {
	lacksPrimaries := func(s *colour.Space) bool { return s.Model == colour.RGB && s.Primaries == nil }
	switch {
	case grey && (!p.fromSpace.HasGrey() || !p.toSpace.HasGrey()):
		return errors.New("that space takes three channels, and the picture is grey: give --channels R=Y,G=Y,B=Y")
	case grey || lacksPrimaries(p.fromSpace) == lacksPrimaries(p.toSpace):
		return nil
	case lacksPrimaries(p.toSpace):
		return fmt.Errorf("--to %s keeps the source's primaries, and %s has none: name a space such as lin-rec709", p.To.Name, p.fromSpace.Name)
	}
	return fmt.Errorf("the primaries of %s are not known: give --from a space such as srgb or lin-rec709", p.fromSpace.Name)
}

func (p *planner) warnOfLayers() {
	var layers []string
	for _, r := range p.routes {
		if layer, ok := strings.CutSuffix(r.name, ".R"); ok && p.findAll([]string{layer + ".G", layer + ".B"}) != nil {
			layers = append(layers, layer)
		}
	}
	if layers != nil {
		p.lose(fmt.Sprintf("--to converts the main colour channels, and leaves the layers %q as they were", layers))
	}
}

// stateSpace makes the output say which space it is in, as its format does that.
func (p *planner) stateSpace() {
	h, space := &p.Header, p.toSpace
	if space == nil {
		space, _ = Space(&p.source, p.From) // one that cannot be read is carried as it is
	}
	if space == nil {
		return
	}
	grey, told := slices.Equal(h.Model(), picture.Grey), p.To != nil || p.From != nil
	_, stated := h.Chromaticities()
	if told {
		h.ICC, h.Attributes, stated = nil, slices.DeleteFunc(slices.Clone(h.Attributes), namesASpace), false
	}
	switch expectsLinear := p.format.Has(picture.Linear); {
	case !grey && !slices.Equal(h.Model(), picture.RGB):
	case expectsLinear && space.IsLinear():
		if !stated && space.Primaries != nil {
			h.Attributes = append(slices.Clip(h.Attributes), picture.Chromaticities(space.Primaries.Numbers()))
		}
	case h.ICC == nil || stated && !profileAgrees(h):
		h.ICC = space.Profile(grey)
	case expectsLinear && space.Model == colour.RGB:
		p.Notes = append(p.Notes, fmt.Sprintf("the samples keep the curve of their %s, though %s is expected to be linear (--to linear applies it)",
			space.Name, p.format.Name))
	}
}

// profileAgrees reports whether the chromaticities only repeat the profile.
func profileAgrees(h *picture.Header) bool {
	numbers, _ := h.Chromaticities()
	space, err := colour.ReadProfile(h.ICC)
	return err == nil && space.IsLinear() && space.Primaries != nil && space.Primaries.Numbers() == numbers
}

// namesASpace knows the attributes that a change of space makes untrue.
func namesASpace(a picture.Attribute) bool {
	return slices.Contains([]string{"chromaticities", "adoptedNeutral", "acesImageContainerFlag", "colorInteropID", "oiio:ColorSpace"}, a.Name)
}
