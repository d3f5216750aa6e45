package convert

import (
	"context"
	"errors"

	"github.com/imgconv/imgconv/convert/internal/measure"
	"github.com/imgconv/imgconv/convert/internal/pipeline"
	"github.com/imgconv/imgconv/convert/internal/plan"
	"github.com/imgconv/imgconv/internal/picture"
)

// stream takes a page through a plan. The caller has entered the pool.
func (c *Converter) stream(ctx context.Context, p *plan.Plan, page picture.Reader, writer picture.Writer) error {
	kernels, err := pipeline.Compile(c.backend, p)
	if err == nil {
		_, err = c.pool.Run(ctx, pipeline.Job{Reader: page, Kernels: kernels, Writer: writer})
	}
	return err
}

// extent reads the pages that were asked for, to find their stored numbers' range.
func (c *Converter) extent(ctx context.Context, s *source) (measure.Extent, error) {
	extent := measure.Nothing
	first, last, err := s.pages()
	if err != nil {
		return extent, err
	}
	err = s.eachPage(ctx, first, last, func(ctx context.Context, _ int, page *page) error {
		p, err := plan.Stored(page.Source, s.plan)
		if err == nil {
			err = c.stream(ctx, p, page, measure.Extents(&p.Header, &extent))
		}
		return err
	})
	return extent, err
}

func (j *job) extentOf(ctx context.Context, path string) (extent measure.Extent, err error) {
	err = pipeline.Guard(func() error {
		return j.withSource(ctx, path, func(s *source) (err error) {
			extent, err = j.extent(ctx, s)
			return err
		})
	})
	return extent, err
}

// autoRange is the range that fits an extent.
func autoRange(extent measure.Extent) (*plan.Range, error) {
	if extent.Empty() {
		return nil, errors.New("--range auto found no finite sample that is not nodata")
	}
	if extent.Min == extent.Max { // a flat picture is at the bottom of any range
		extent.Max += max(1, extent.Max, -extent.Max)
	}
	return &plan.Range{Lo: extent.Min, Hi: extent.Max, Auto: true}, nil
}

func (c *Converter) survey(ctx context.Context, page *page, p *plan.Plan) (*measure.Survey, error) {
	survey, writer, err := measure.NewSurvey(c.backend, p)
	if err == nil {
		err = c.stream(ctx, p, page, writer)
	}
	return survey, err
}

// findFit reads pages as they would be converted, for the power of two that fits
// them all into half.
func (t *task) findFit(ctx context.Context, first, last int) error {
	sizes := measure.Nothing
	err := t.source.eachPage(ctx, first, last, func(ctx context.Context, _ int, page *page) error {
		halves, err := plan.Make(page.Source, t.format, t.numbers)
		if err != nil {
			return err
		}
		settings := t.numbers
		settings.Type, settings.Fill = 0, nil
		values, err := plan.Look(page.Source, t.format.Traits, settings)
		if err != nil {
			return err
		}
		survey, err := t.survey(ctx, page, values)
		if err != nil {
			return err
		}
		for i, channel := range survey.Channels {
			if halves.Fits(i) {
				sizes = sizes.Union(channel.Sizes)
			}
		}
		return nil
	})
	t.numbers.Fit = new(plan.FitPower(sizes.Min, max(sizes.Max, 0)))
	return err
}
