package convert

import (
	"context"
	"fmt"
	"math"
	"math/bits"
	"slices"

	"github.com/imgconv/imgconv/convert/internal/measure"
	"github.com/imgconv/imgconv/convert/internal/plan"
	"github.com/imgconv/imgconv/internal/picture"
	"github.com/imgconv/imgconv/internal/sample"
)

// Stats are the figures of a picture's values. Nodata counts toward none of them.
type Stats struct {
	Channels []ChannelStats
	// Histogram counts the finite values other than 0 by their frexp exponent, from
	// the smallest that occurs to the largest.
	Histogram     []int64
	FirstExponent int
	// Advice says which flags would keep what half or unit16 would lose.
	Advice []string
	// Warnings say what was left out.
	Warnings []string
}

// ChannelStats are the figures of one channel.
type ChannelStats struct {
	Name             string
	Min, Max, Mean   float64 // of the finite values, and NaN if there are none
	NaN, Inf, Nodata int64
	// Bits is how many the stored integers use, from the lowest that is ever set to
	// the highest. It is 0 for floats.
	Bits int
	// The largest change that each type would make to a finite value.
	HalfError, Unit16Error float64
}

// Stops is the dynamic range: the largest exponent less the smallest.
func (s Stats) Stops() int { return max(len(s.Histogram)-1, 0) }

// Stats reads a file. Of the options, those about the input and its numbers apply.
func (c *Converter) Stats(ctx context.Context, path string, options Options) (stats Stats, err error) {
	warnings, err := c.view(ctx, options, []string{path}, func(ctx context.Context, v *viewing) error {
		lead, total, err := v.surveyPages(ctx)
		if err == nil {
			stats = newStats(lead, total)
		}
		return about(path, err)
	})
	stats.Warnings = warnings
	return stats, err
}

// surveyPages returns the first page's plan, and the figures of all.
func (v *viewing) surveyPages(ctx context.Context) (lead *plan.Plan, total *measure.Survey, err error) {
	first, last, err := v.sources[0].pages()
	if err != nil {
		return nil, nil, err
	}
	err = v.sources[0].eachPage(ctx, first, last, func(ctx context.Context, _ int, page *page) error {
		v.warn(v.paths[0], page.warnings...)
		p, err := plan.Statistics(page.Source, v.plan)
		if err != nil {
			return err
		}
		survey, err := v.survey(ctx, page, p)
		switch {
		case err != nil:
			return err
		case lead == nil:
			lead, total = p, survey
			return nil
		case !slices.Equal(p.Header.Names(), lead.Header.Names()):
			return fmt.Errorf("its channels are not those of page %d", first)
		}
		return total.Add(survey)
	})
	return lead, total, err
}

func newStats(p *plan.Plan, survey *measure.Survey) (stats Stats) {
	for i, t := range survey.Channels {
		channel := ChannelStats{
			Name: p.Header.Channels[i].Name, Min: t.Values.Min, Max: t.Values.Max, Mean: t.Sum / float64(t.Finite),
			NaN: t.NaN, Inf: t.Infinite, Nodata: t.Nodata, HalfError: t.HalfError, Unit16Error: t.UnitError,
			Bits: max(bits.Len64(t.Bits)-bits.TrailingZeros64(t.Bits), 0),
		}
		if _, signed, _ := p.Code(i); signed && t.Values.Min < 0 {
			channel.Bits++
		}
		if t.Finite == 0 {
			channel.Min, channel.Max = math.NaN(), math.NaN()
		}
		stats.Channels = append(stats.Channels, channel)
	}
	for i, n := range &survey.Stops {
		if n > 0 && stats.Histogram == nil {
			stats.FirstExponent = i + measure.LeastExponent
		}
		if n > 0 {
			stats.Histogram = slices.Clone(survey.Stops[stats.FirstExponent-measure.LeastExponent : i+1])
		}
	}
	stats.Advice = advise(p, survey)
	return stats
}

// advise speaks of all channels but alpha, which take the same flags.
func advise(p *plan.Plan, survey *measure.Survey) (advice []string) {
	all, main := measure.Tally{Values: measure.Nothing, Sizes: measure.Nothing}, -1
	alpha := p.Header.Index(picture.AlphaName)
	for i, t := range survey.Channels {
		if i != alpha {
			all, main = all.With(t), i
		}
	}
	if all.Finite == 0 {
		return nil
	}
	say := func(applies bool, text string) {
		if applies {
			advice = append(advice, text)
		}
	}
	depth, signed, number := p.Code(main)
	outOfRange := all.Sizes.Max > sample.MaxHalf || all.Sizes.Max < 0x1p-10 && !all.Sizes.Empty() && depth == 0
	say(outOfRange, fmt.Sprintf("the largest size, %.6g, is outside the range where half is good: --fit scales the picture into it", all.Sizes.Max))
	say(outOfRange && all.Sizes.Max > 0x1p29*all.Sizes.Min, "even then the smallest values lose bits: --type f32 keeps them")
	if depth != 0 {
		used := max(8, (bits.Len64(all.Bits)+1)&^1)
		say(!signed && used < depth && number(1) != 1, fmt.Sprintf("no number is above %d: if that is the sensor's white, give --bits %d", 1<<used-1, used))
		codes := math.Abs(number(all.HalfError) - number(0))
		say(codes >= 0.5, fmt.Sprintf("half moves the stored numbers by up to %.0f: convert --type f32 keeps them all", math.Ceil(codes-0.01)))
	}
	say(all.Values.Min < 0 || all.Values.Max > 1, "unit16 holds 0..1, and would clamp: pack --range auto fits the values to it")
	return advice
}
