package plan

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/imgconv/imgconv/internal/colour"
	"github.com/imgconv/imgconv/internal/picture"
)

// writtenSpace is the space of the output's samples, or nil if that is not known.
func (p *planner) writtenSpace() *colour.Space {
	if p.settings.LUT != nil {
		return nil
	}
	return cmp.Or(p.toSpace, p.knownSpace())
}

// tagPQ gives a PNG a cICP chunk, the only one of its tags that can name the PQ curve.
func (p *planner) tagPQ(format *picture.Format) {
	h, space := &p.plan.Header, p.writtenSpace()
	if format.Has(picture.StoresPNGColour) && slices.Equal(h.Model(), picture.RGB) && space != nil && space.Same(colour.Named("pq")) {
		h.PNGColour.CICP = colour.CICPOfPQ
	}
}

// dropsUnprofiledSpace reports whether the source names a space that no profile
// describes, by a tag that the output does not hold.
func (p *planner) dropsUnprofiledSpace(format *picture.Format) bool {
	h, space := &p.plan.Header, p.writtenSpace()
	if space == nil || space.Model != colour.RGB || space.Profile(true) != nil || p.replacesTags() {
		return false
	}
	inAttribute := format.Has(picture.HasAttributes) && exrTags(h.Attributes) != nil
	inChunk := format.Has(picture.StoresPNGColour) && h.PNGColour.CICP != ""
	return !inAttribute && !inChunk
}

// marksSRGBCurve reports whether the output names its curve, though it holds no profile.
func (p *planner) marksSRGBCurve(format *picture.Format) bool {
	if !format.Has(picture.MarksCurve) {
		return false
	}
	space, err := colour.ReadProfile(p.plan.Header.ICC)
	return err == nil && space.HasSRGBCurve()
}

// noteUnmarkedCurve tells of samples that have a curve, in a file that must call them linear.
func (p *planner) noteUnmarkedCurve(format *picture.Format) {
	if !format.Has(picture.MarksCurve) || p.marksSRGBCurve(format) {
		return
	}
	if space := p.writtenSpace(); space != nil && space.Model == colour.RGB && !space.IsLinear() {
		p.note(fmt.Sprintf("the samples have the curve of %s, though the %s file is marked linear (--to linear or --to srgb makes its mark true)", space.Name, format.Name))
	}
}
