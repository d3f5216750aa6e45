package convert

import (
	"context"
	"errors"

	"github.com/imgconv/imgconv/convert/internal/measure"
	"github.com/imgconv/imgconv/convert/internal/pipeline"
	"github.com/imgconv/imgconv/convert/internal/plan"
	"github.com/imgconv/imgconv/internal/kernel"
)

// run streams a page through a plan. The caller has entered the pool.
func (c *Converter) run(ctx context.Context, p *plan.Plan, job pipeline.Job) (counts kernel.Counts, err error) {
	if job.Kernels, err = pipeline.Compile(c.backend, p); err != nil {
		return counts, err
	}
	return c.pool.Run(ctx, job)
}

// extent reads the pages that were asked for, to find their stored numbers' range.
func (c *Converter) extent(ctx context.Context, s *source) (measure.Extent, error) {
	extent := measure.Nothing
	first, last, err := s.pages()
	if err != nil {
		return extent, err
	}
	err = s.eachPage(ctx, first, last, func(_ int, page *page) error {
		p, err := plan.Stored(page.Source, s.plan)
		if err == nil {
			_, err = c.run(ctx, p, pipeline.Job{Reader: page, Writer: measure.Extents(&p.Header, &extent)})
		}
		return err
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
