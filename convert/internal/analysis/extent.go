package analysis

import (
	"context"
	"errors"

	"github.com/imgconv/imgconv/convert/internal/engine"
	"github.com/imgconv/imgconv/convert/internal/measure"
	"github.com/imgconv/imgconv/convert/internal/plan"
	"github.com/imgconv/imgconv/convert/internal/source"
	"github.com/imgconv/imgconv/internal/option"
	"github.com/imgconv/imgconv/internal/picture"
)

// StoredExtent reads the selected pages for the least and the greatest of the numbers
// that an automatic range applies to. The caller has entered the pool.
func StoredExtent(ctx context.Context, e *engine.Engine, file *source.File, format *picture.Format, settings option.Settings) (measure.Extent, error) {
	extent := measure.NoExtent
	err := file.EachPage(file.Selected, func(page *source.Page) error {
		p, err := plan.StoredNumbers(page.Source, format, settings)
		if err == nil {
			_, err = e.Run(ctx, page, p, engine.Destination{Writer: measure.Extents(&p.Header, &extent)})
		}
		return err
	})
	return extent, err
}

// WithAutoRange returns the settings with the automatic range that fits an extent.
func WithAutoRange(settings option.Settings, extent measure.Extent) (option.Settings, error) {
	if extent.Empty() {
		return settings, errors.New("the automatic range found no finite sample that is not nodata")
	}
	return settings.WithExtent(extent.Min, extent.Max), nil
}

// Magnitudes reads the selected pages as they would be converted, for the absolute
// values that --fit must bring into half. The caller has entered the pool.
func Magnitudes(ctx context.Context, e *engine.Engine, file *source.File, format *picture.Format, settings option.Settings) (measure.Extent, error) {
	magnitudes := measure.NoExtent
	err := file.EachPage(file.Selected, func(page *source.Page) error {
		values, scaled, err := plan.Unfitted(page.Source, format, settings)
		if err != nil {
			return err
		}
		statistics, err := pageStatistics(ctx, e, page, values)
		if err != nil {
			return err
		}
		for _, channel := range scaled {
			magnitudes = magnitudes.Union(statistics.Channels[channel].Magnitudes)
		}
		return nil
	})
	return magnitudes, err
}

// FitPower returns the power of two that --fit chooses for those magnitudes.
func FitPower(magnitudes measure.Extent) int {
	return plan.FitPower(magnitudes.Min, max(magnitudes.Max, 0))
}
