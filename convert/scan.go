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

func (c *Converter) streamPage(ctx context.Context, p *plan.Plan, page *page, writer picture.Writer) error {
	reader, err := page.reader(p)
	if err != nil {
		return err
	}
	return c.stream(ctx, p, reader, writer)
}

// extent reads the pages that were asked for, to find their stored numbers' range.
func (c *Converter) extent(ctx context.Context, s *source) (measure.Extent, error) {
	extent := measure.Nothing
	first, last, err := s.pages()
	if err != nil {
		return extent, err
	}
	err = s.eachPage(ctx, first, last, func(ctx context.Context, _ int, page *page) error {
		p, err := plan.StoredNumbers(page.Source, s.plan)
		if err == nil {
			err = c.streamPage(ctx, p, page, measure.Extents(&p.Header, &extent))
		}
		return err
	})
	return extent, err
}

// withAutoRange returns the settings with the automatic range that fits an extent.
func withAutoRange(settings plan.Settings, extent measure.Extent) (plan.Settings, error) {
	if extent.Empty() {
		return settings, errors.New("the automatic range found no finite sample that is not nodata")
	}
	return settings.WithExtent(extent.Min, extent.Max), nil
}

func (c *Converter) survey(ctx context.Context, page *page, p *plan.Plan) (*measure.Survey, error) {
	survey, writer, err := measure.NewSurvey(c.backend, p)
	if err == nil {
		err = c.streamPage(ctx, p, page, writer)
	}
	return survey, err
}

// sizes reads pages as they would be converted, for the magnitudes that --fit must bring into half.
func (j *job) sizes(ctx context.Context, s *source, settings plan.Settings) (measure.Extent, error) {
	sizes := measure.Nothing
	first, last, err := s.pages()
	if err != nil {
		return sizes, err
	}
	err = s.eachPage(ctx, first, last, func(ctx context.Context, _ int, page *page) error {
		values, scaled, err := plan.Unfitted(page.Source, j.format, settings)
		if err != nil {
			return err
		}
		survey, err := j.survey(ctx, page, values)
		if err != nil {
			return err
		}
		for _, channel := range scaled {
			sizes = sizes.Union(survey.Channels[channel].Sizes)
		}
		return nil
	})
	return sizes, err
}

func fitPower(sizes measure.Extent) int { return plan.FitPower(sizes.Min, max(sizes.Max, 0)) }
