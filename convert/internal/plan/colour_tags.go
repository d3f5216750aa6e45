package plan

import (
	"fmt"
	"slices"
	"strings"

	"github.com/imgconv/imgconv/convert/internal/loss"
	"github.com/imgconv/imgconv/internal/colour"
	"github.com/imgconv/imgconv/internal/picture"
)

const (
	acesFlagName  = "acesImageContainerFlag"
	interopIDName = "colorInteropID"
)

// colourAttributes are the EXR attributes that a change of space makes untrue.
var colourAttributes = []string{"chromaticities", "adoptedNeutral", acesFlagName, interopIDName, "oiio:ColorSpace"}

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

// statedSpace believes the tag of the highest rank.
func statedSpace(h *picture.Header) (*colour.Space, error) {
	switch model, exr, png := h.Model(), exrTags(h.Attributes), h.PNGColour; {
	case slices.Equal(model, picture.Lab):
		return colour.Named("lab"), nil
	case slices.Equal(model, picture.Oklab):
		return colour.Named("oklab"), nil
	case exr != nil:
		return exr[0].space, exr[0].err
	case png.CICP != "":
		return colour.FromCICP([4]byte([]byte(png.CICP)))
	case h.ICC != nil:
		return colour.ReadProfile(h.ICC)
	case png.SRGB != "":
		return colour.Named("srgb"), nil
	case png.GAMA != "":
		return colour.FromPNGGamma([]byte(png.GAMA), []byte(png.CHRM)), nil
	}
	return nil, nil
}

// A colourTag is an attribute that names a space, or one that cannot be read.
type colourTag struct {
	name  string
	space *colour.Space
	err   error
}

// exrTags lists the attributes that name a space, the highest in rank first.
func exrTags(attributes []picture.Attribute) (tags []colourTag) {
	m := picture.Metadata{Attributes: attributes}
	if attributeValue(attributes, acesFlagName) == "\x01\x00\x00\x00" {
		tags = append(tags, colourTag{name: acesFlagName, space: colour.Named("aces2065-1")})
	}
	var primaries []colourTag
	if numbers, ok := m.Chromaticities(); ok {
		if space, err := colour.FromChromaticities(numbers); err == nil { // those that span no space say nothing
			primaries = []colourTag{{name: "chromaticities", space: space}}
		}
	}
	if id := attributeValue(attributes, interopIDName); id != "" && id != "unknown" {
		space, err := colour.FromInteropID(id)
		// Chromaticities say all that there is to say of a linear space with an unfamiliar name.
		if isLinear := strings.HasPrefix(id, "lin_") || strings.Contains(id, ":lin_"); err == nil || !isLinear || primaries == nil {
			tags = append(tags, colourTag{interopIDName, space, err})
		}
	}
	return append(tags, primaries...)
}

func attributeValue(attributes []picture.Attribute, name string) string {
	if i := slices.IndexFunc(attributes, func(a picture.Attribute) bool { return a.Name == name }); i >= 0 {
		return string(attributes[i].Value)
	}
	return ""
}

// without returns a copy of the attributes that lacks the named ones.
func without(attributes []picture.Attribute, names ...string) []picture.Attribute {
	return slices.DeleteFunc(slices.Clone(attributes), func(a picture.Attribute) bool { return slices.Contains(names, a.Name) })
}

// withoutInteropIDOf drops an ID that only repeats a curved profile. A program that
// changed the samples may have copied the ID as blindly as it did the record.
func withoutInteropIDOf(profile []byte, attributes []picture.Attribute) []picture.Attribute {
	space, err := colour.ReadProfile(profile)
	if err == nil && !space.IsLinear() && space.InteropID() == attributeValue(attributes, interopIDName) {
		return without(attributes, interopIDName)
	}
	return attributes
}

// lostProfile reports whether a recorded profile is left out, and nothing takes its place.
func (p *planner) lostProfile() bool {
	if !p.source.Edited || p.source.Record.ICC == nil || p.settings.From != nil {
		return false
	}
	space, err := colour.ReadProfile(p.source.Record.ICC)
	return err != nil || !space.IsLinear() || exrTags(p.source.Header.Attributes) == nil
}

func (p *planner) warnOfDoubtfulTags() {
	if p.lostProfile() {
		p.warn(loss.StaleRecord, "another program has changed the samples since their profile was recorded, so it is ignored (--from names the space)")
	}
	tags := exrTags(p.source.Header.Attributes)
	for i := 1; i < len(tags) && p.settings.From == nil; i++ {
		if first, other := tags[0], tags[i]; first.err == nil && other.err == nil && !first.space.SamePrimaries(other.space) {
			p.warn(loss.Colour, fmt.Sprintf("%s and %s name different primaries, and the first is believed: %s (--from overrides both)",
				first.name, other.name, first.space.Name))
		}
	}
}

// noteOverriddenTag tells of a --from that contradicts the file.
func (p *planner) noteOverriddenTag() {
	given := p.settings.From
	if given == nil {
		return
	}
	if stated, err := statedSpace(p.source.Header); err == nil && stated != nil && !given.Same(stated) {
		p.note(fmt.Sprintf("--from %s overrides the file's own tag, which says %s", given.Name, stated.Name))
	}
}

// tagColour makes the output say which space it is in, as its format does that.
func (p *planner) tagColour(format *picture.Format) {
	p.warnOfDoubtfulTags()
	p.noteOverriddenTag()
	h, space := &p.plan.Header, p.toSpace
	if p.settings.LUT != nil { // a table does not say what space its results are in
		h.ICC, h.PNGColour, h.Attributes = nil, picture.PNGColour{}, without(h.Attributes, colourAttributes...)
		return
	}
	if space == nil {
		space, _ = Space(p.source.Header, p.settings.From) // a tag that cannot be read is carried as it is
	}
	told := p.settings.Recolours() || p.settings.From != nil
	if told || p.settings.PicksChannels() && !slices.Equal(h.Model(), p.source.Header.Model()) {
		h.ICC, h.PNGColour = nil, picture.PNGColour{}
	}
	if told {
		h.Attributes = without(h.Attributes, colourAttributes...)
	}
	if !slices.ContainsFunc(exrTags(h.Attributes), func(t colourTag) bool { return t.name == "chromaticities" }) {
		h.Attributes = without(h.Attributes, "chromaticities") // they span no space, and other programs refuse such a file
	}
	grey := slices.Equal(h.Model(), picture.Grey)
	switch {
	case space == nil || space.Model != colour.RGB || !grey && !slices.Equal(h.Model(), picture.RGB):
	case format.Has(picture.StoresPNGColour) && h.PNGColour != picture.PNGColour{}:
	case format.Has(picture.Linear) && space.IsLinear():
		if _, stated := h.Chromaticities(); !stated && space.Primaries != nil {
			h.Attributes = append(h.Attributes, picture.Chromaticities(space.Primaries.Numbers()))
		}
	default:
		if profiled, err := colour.ReadProfile(h.ICC); err != nil || !profiled.Same(space) {
			h.ICC = space.Profile(grey)
		}
		if format.Has(picture.Linear) && !told {
			p.note(fmt.Sprintf("the samples keep the curve of %s, though %s is expected to be linear (--to linear applies it)", space.Name, format.Name))
		}
	}
	if told && slices.Equal(h.Model(), picture.RGB) && space.InteropID() != "" {
		h.Attributes = append(h.Attributes, picture.Attribute{Name: interopIDName, Type: "string", Value: []byte(space.InteropID())})
	}
}

// dropsColourTags reports whether the source names a space that the output cannot.
func (p *planner) dropsColourTags(format *picture.Format) bool {
	h := &p.plan.Header
	switch space, err := statedSpace(p.source.Header); {
	case space == nil && err == nil || p.settings.Recolours() || p.settings.From != nil:
		return false
	case h.PNGColour.CICP != "" && err != nil:
		return !format.Has(picture.StoresPNGColour)
	case exrTags(h.Attributes) != nil && err != nil:
		return !format.Has(picture.HasAttributes)
	case space != nil && space.IsLinear() && format.Has(picture.Linear):
		return false
	}
	return !format.Has(picture.StoresProfile | picture.StoresRecord)
}
