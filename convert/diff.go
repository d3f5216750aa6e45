package convert

import (
	"context"
	"fmt"
	"math"

	"github.com/imgconv/imgconv/convert/internal/measure"
	"github.com/imgconv/imgconv/internal/picture"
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
	// Mismatch says why the samples cannot be paired. If so, no figure is set.
	Mismatch string
	// Warnings say what was left out.
	Warnings []string

	Samples, Differing int64
	// NotFinite counts the differing samples that are NaN or infinite on a side.
	// They count toward none of the figures below.
	NotFinite int64
	// The first differing sample.
	Page, X, Y int
	Channel    string

	Largest, RMS float64
	// PSNR is in decibels, of a peak of 1 or of the first picture's range if that is more.
	PSNR float64
	// These are CIEDE2000, and NaN unless both colour spaces are known.
	LargestDeltaE, MeanDeltaE float64
}

// Same reports whether no sample differs by more than the tolerance.
func (d Difference) Same() bool { return d.Mismatch == "" && d.Differing == 0 }

// Diff compares two files by value: a 16-bit 65535 equals a float 1, and an output
// of imgconv is compared as its source. Channels pair by name, or by place if the
// names differ.
func (c *Converter) Diff(ctx context.Context, first, second string, options Options, diff DiffOptions) (d Difference, err error) {
	if !(diff.Tolerance >= 0) || math.IsInf(diff.Tolerance, 0) {
		return d, picture.Usage(fmt.Errorf("--tolerance is %g, but must be 0 or more", diff.Tolerance))
	}
	warnings, err := c.view(ctx, options, []string{first, second}, func(ctx context.Context, v *viewing) error {
		work := &differ{viewing: v, DiffOptions: diff, total: measure.Comparison{Values: measure.Nothing}}
		err := work.comparePages(ctx)
		d = work.difference()
		return err
	})
	d.Warnings = warnings
	return d, err
}

// A differ adds up the differences of pages, until some cannot be paired.
type differ struct {
	*viewing
	DiffOptions
	total    measure.Comparison
	mismatch string
}

func (d *differ) comparePages(ctx context.Context) error {
	if err := d.checkOnePage(); err != nil && d.HeatMap != "" {
		return err
	}
	if a, b := d.sources[0].file.Pages(), d.sources[1].file.Pages(); a != b && d.lastPage == lastOfAll {
		d.mismatch = fmt.Sprintf("they have %d and %d pages", a, b)
	}
	first, last, err := d.sources[0].pages()
	for index := first; index <= last && err == nil && d.mismatch == ""; index++ {
		err = d.comparePage(ctx, index)
	}
	return err
}

func (d *differ) comparePage(ctx context.Context, index int) error {
	ctx, release := context.WithCancel(ctx)
	defer release()
	p, err := d.openPair(ctx, index)
	if err != nil {
		return err
	}
	if d.mismatch = p.mismatch(); d.mismatch != "" {
		return nil
	}
	comparer := &measure.Comparer{Page: index, Tolerance: d.Tolerance}
	err = p.send(ctx, func(h *picture.Header) (picture.Writer, error) {
		comparer.Header = h
		return comparer.Writer(&d.total), p.addColour(comparer)
	})
	if err != nil || d.HeatMap == "" {
		return err
	}
	// The map is scaled by the largest difference, so it takes a second reading.
	if p, err = d.openPair(ctx, index); err != nil {
		return err
	}
	_, err = d.paint(ctx, d.HeatMap, comparer.Header, comparer.HeatMap(d.total.Largest), func(writer picture.Writer) error {
		return p.send(ctx, func(*picture.Header) (picture.Writer, error) { return writer, nil })
	})
	return err
}

func (d *differ) difference() Difference {
	if d.mismatch != "" {
		return Difference{Mismatch: d.mismatch}
	}
	c := &d.total
	rms := math.Sqrt(c.Squares / float64(max(c.Compared, 1)))
	if c.Pixels == 0 {
		c.LargestDeltaE = math.NaN()
	}
	return Difference{
		Samples: c.Samples, Differing: c.Differing, NotFinite: c.Unlike,
		Page: c.First.Page, X: c.First.X, Y: c.First.Y, Channel: c.First.Channel,
		Largest: c.Largest, RMS: rms, PSNR: 20 * math.Log10(max(c.Values.Max-c.Values.Min, 1)/rms),
		LargestDeltaE: c.LargestDeltaE, MeanDeltaE: c.SumDeltaE / float64(c.Pixels),
	}
}
