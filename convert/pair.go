package convert

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/imgconv/imgconv/convert/internal/measure"
	"github.com/imgconv/imgconv/convert/internal/pipeline"
	"github.com/imgconv/imgconv/convert/internal/plan"
	"github.com/imgconv/imgconv/internal/colour"
	"github.com/imgconv/imgconv/internal/picture"
	"github.com/imgconv/imgconv/internal/sample"
)

// A pair is two pages, and the plans that make their values comparable.
type pair struct {
	*viewing
	pages [2]*page
	plans [2]*plan.Plan
}

func (v *viewing) openPair(ctx context.Context, index int) (p *pair, err error) {
	p = &pair{viewing: v}
	for side := range p.pages {
		if p.pages[side], err = v.open(ctx, side, index); err != nil {
			return nil, err
		}
	}
	if err := p.planBoth(p.plan, sample.F32, false); err != nil {
		return nil, err
	}
	// What is wider, or premultiplied, on one side becomes so on the other.
	a, b, settings := &p.plans[0].Header, &p.plans[1].Header, p.plan
	if settings.Channels == nil && slices.Equal(slices.Sorted(slices.Values(a.Names())), slices.Sorted(slices.Values(b.Names()))) {
		settings.Channels = a.Names()
	}
	return p, p.planBoth(settings, max(a.Channels[0].Type, b.Channels[0].Type), a.Alpha != b.Alpha)
}

func (p *pair) planBoth(settings plan.Settings, narrowest sample.Type, premultiplied bool) (err error) {
	for side, page := range p.pages {
		if p.plans[side], err = plan.Comparison(page.Source, settings, narrowest, premultiplied); err != nil {
			return about(p.paths[side], err)
		}
	}
	return nil
}

func (p *pair) mismatch() string {
	switch a, b := &p.plans[0].Header, &p.plans[1].Header; {
	case a.Width != b.Width || a.Height != b.Height:
		return fmt.Sprintf("the sizes are %dx%d and %dx%d", a.Width, a.Height, b.Width, b.Height)
	case len(a.Channels) != len(b.Channels):
		return fmt.Sprintf("the channels are %q and %q (--channels picks)", a.Names(), b.Names())
	}
	return ""
}

// send takes both pages, side by side, to a writer.
func (p *pair) send(ctx context.Context, newWriter func(*picture.Header) (picture.Writer, error)) error {
	readers := make([]picture.Reader, len(p.pages))
	for side, page := range p.pages {
		var err error
		if readers[side], err = page.reader(p.plans[side]); err != nil {
			return about(p.paths[side], err)
		}
	}
	both, err := pipeline.SideBySide(p.backend, readers, p.plans[:])
	if err != nil {
		return err
	}
	asTheyAre := plan.Copy(both.Header())
	writer, err := newWriter(&asTheyAre.Header)
	if err == nil {
		err = p.stream(ctx, asTheyAre, both, writer)
	}
	if side, ok := errors.AsType[*pipeline.SideError](err); ok {
		return about(p.paths[side.Side], side.Err)
	}
	return err
}

// addColour asks for CIEDE2000, if both sides say what their numbers look like.
func (p *pair) addColour(comparer *measure.Comparer) error {
	var spaces [2]*colour.Space
	var channels [2][]int
	for side := range p.plans {
		h := &p.plans[side].Header
		space, model := knownSpace(h, p.plan.From), h.Model()
		if space == nil || len(model) != 1 && len(model) != 3 || len(model) == 3 && space.Model == colour.RGB && space.Primaries == nil {
			return nil
		}
		spaces[side] = space.With(colour.Named("srgb").Primaries) // which grey does not depend on
		for i := range 3 {
			channels[side] = append(channels[side], side*len(h.Channels)+h.Index(model[i%len(model)]))
		}
	}
	return comparer.WithColour(p.backend, spaces, channels)
}
