package convert

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/imgconv/imgconv/convert/internal/measure"
	"github.com/imgconv/imgconv/convert/internal/pipeline"
	"github.com/imgconv/imgconv/convert/internal/plan"
	"github.com/imgconv/imgconv/internal/colour"
	"github.com/imgconv/imgconv/internal/picture"
	"github.com/imgconv/imgconv/internal/sample"
)

// DiffOptions say how to compare.
type DiffOptions struct {
	// Tolerance is the largest difference of values that counts as none.
	Tolerance float64
	// HeatMap, unless empty, names a PNG to write of where the pictures differ.
	HeatMap string
}

// A Difference is how the values of two pictures differ.
type Difference struct {
	// Mismatch says why the samples cannot be paired. If so, nothing else is set.
	Mismatch string

	Samples, Differing int64
	// NotFinite counts the differing samples that are NaN or infinite on a side.
	// They count toward none of the figures below.
	NotFinite int64
	// The first differing sample.
	X, Y    int
	Channel string

	Largest, RMS float64
	// PSNR is in decibels, of a peak of 1 or of the first picture's range if that is more.
	PSNR float64
	// These are CIEDE2000, and NaN unless both colour spaces are known.
	LargestDeltaE, MeanDeltaE float64
}

// Same reports whether no sample differs by more than the tolerance.
func (d Difference) Same() bool { return d.Mismatch == "" && d.Differing == 0 }

// Diff compares a page of each file, by value: a 16-bit 65535 equals a float 1, and
// an output of imgconv is compared as its source. Channels pair by name, or by
// place if the names differ.
func (c *Converter) Diff(ctx context.Context, first, second string, options Options, diff DiffOptions) (d Difference, err error) {
	if !(diff.Tolerance >= 0) || math.IsInf(diff.Tolerance, 0) {
		return d, picture.Usage(fmt.Errorf("--tolerance is %g, but must be 0 or more", diff.Tolerance))
	}
	paths := []string{first, second}
	err = c.withPages(ctx, options, paths, func(ctx context.Context, s *settings, sources []*source) error {
		p := &pair{Converter: c, settings: s, paths: paths, sources: sources}
		if err := p.open(ctx); err != nil {
			return err
		}
		if d.Mismatch = p.mismatch(); d.Mismatch != "" {
			return nil
		}
		d, err = p.compare(ctx, diff)
		if side, ok := errors.AsType[*pipeline.SideError](err); ok {
			return about(paths[side.Side], side.Err)
		}
		return err
	})
	return d, err
}

// A pair is two pages, and the plans that make their values comparable.
type pair struct {
	*Converter
	*settings
	paths   []string
	sources []*source
	pages   [2]*page
	plans   [2]*plan.Plan
}

func (p *pair) open(ctx context.Context) (err error) {
	for side, s := range p.sources {
		if p.pages[side], err = s.onlyPage(ctx); err != nil {
			return about(p.paths[side], err)
		}
	}
	if err := p.planBoth(0, p.plan); err != nil {
		return err
	}
	// What is wider, or premultiplied, on one side becomes so on the other.
	a, b, settings, traits := &p.plans[0].Header, &p.plans[1].Header, p.plan, picture.Traits(0)
	settings.Type = max(a.Channels[0].Type, b.Channels[0].Type, sample.F32)
	if a.Alpha != b.Alpha {
		traits = picture.Premultiplies
	}
	if err := p.planBoth(traits, settings); err != nil {
		return err
	}
	if slices.Equal(slices.Sorted(slices.Values(a.Names())), slices.Sorted(slices.Values(b.Names()))) && p.plan.Channels == nil {
		settings.Channels = a.Names()
		return p.planBoth(traits, settings)
	}
	return nil
}

func (p *pair) planBoth(traits picture.Traits, settings plan.Settings) (err error) {
	for side, page := range p.pages {
		if p.plans[side], err = plan.Look(page.Source, traits, settings); err != nil {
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

// stream takes both pages, side by side, to a writer.
func (p *pair) stream(ctx context.Context, newWriter func(*picture.Header) (picture.Writer, error)) error {
	both, err := pipeline.SideBySide(p.backend, []picture.Reader{p.pages[0], p.pages[1]}, p.plans[:])
	if err != nil {
		return err
	}
	asTheyAre, err := plan.Look(plan.Source{Header: both.Header()}, 0, plan.Settings{})
	if err != nil {
		return err
	}
	writer, err := newWriter(&asTheyAre.Header)
	if err == nil {
		err = p.Converter.stream(ctx, asTheyAre, both, writer)
	}
	return err
}

func (p *pair) compare(ctx context.Context, diff DiffOptions) (Difference, error) {
	comparer := &measure.Comparer{Tolerance: diff.Tolerance}
	var c *measure.Comparison
	err := p.stream(ctx, func(h *picture.Header) (writer picture.Writer, err error) {
		comparer.Header = h
		c, writer = comparer.Writer()
		return writer, p.addColour(comparer)
	})
	if err == nil && diff.HeatMap != "" {
		if err = p.open(ctx); err == nil {
			err = p.paint(ctx, p.paths, diff.HeatMap, comparer.Header, comparer.HeatMap(c.Largest), func(writer picture.Writer) error {
				return p.stream(ctx, func(*picture.Header) (picture.Writer, error) { return writer, nil })
			})
		}
	}
	if err != nil {
		return Difference{}, err
	}
	h, rms := &p.plans[0].Header, math.Sqrt(c.Squares/float64(cmp.Or(c.Compared, 1)))
	d := Difference{
		Samples: int64(h.Width) * int64(h.Height) * int64(len(h.Channels)), Differing: c.Differing, NotFinite: c.Unlike,
		X: c.First.X, Y: c.First.Y, Channel: h.Channels[c.First.Channel].Name,
		Largest: c.Largest, RMS: rms, PSNR: 20 * math.Log10(max(c.Values.Max-c.Values.Min, 1)/rms),
		LargestDeltaE: c.LargestDeltaE, MeanDeltaE: c.SumDeltaE / float64(c.Pixels),
	}
	if c.Pixels == 0 {
		d.LargestDeltaE = math.NaN()
	}
	return d, nil
}

// addColour asks for CIEDE2000, if both sides say what their numbers look like.
func (p *pair) addColour(comparer *measure.Comparer) error {
	var spaces [2]*colour.Space
	var channels [2][]int
	for side, plan := range p.plans {
		h := &plan.Header
		space, model := knownSpace(h, p.settings.plan.From), h.Model()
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
