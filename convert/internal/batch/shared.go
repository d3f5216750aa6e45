package batch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"

	"github.com/imgconv/imgconv/convert/internal/analysis"
	"github.com/imgconv/imgconv/convert/internal/engine"
	"github.com/imgconv/imgconv/convert/internal/job"
	"github.com/imgconv/imgconv/convert/internal/measure"
	"github.com/imgconv/imgconv/convert/internal/names"
	"github.com/imgconv/imgconv/convert/internal/pipeline"
	"github.com/imgconv/imgconv/convert/internal/source"
	"github.com/imgconv/imgconv/internal/files"
	"github.com/imgconv/imgconv/internal/option"
	"github.com/imgconv/imgconv/internal/picture"
)

// shared is what a run finds in the data of all its files, before it converts any.
type shared struct {
	settings   option.Settings
	rangeFound bool
	// fits holds, by input, the factors that the frames of a sequence share.
	fits map[string]*option.Fit
}

func findShared(ctx context.Context, c *job.Common, listed *listing) (*shared, error) {
	s := &shared{settings: c.Request.Settings}
	if c.Request.DryRun {
		return s, nil
	}
	if s.settings.NeedsExtent() && len(listed.shard) > 1 {
		if err := s.findRange(ctx, c, listed.shard); err != nil {
			return nil, err
		}
	}
	if s.settings.Fit != nil {
		s.findFits(ctx, c, listed.all)
	}
	return s, ctx.Err()
}

func (s *shared) job(pair names.Pair) job.Job {
	j := job.Job{Names: pair, Settings: s.settings, RangeFound: s.rangeFound}
	if fit := s.fits[pair.Input]; fit != nil && pair.Frame {
		j.Settings.Fit, j.FitFound = fit, true
	}
	if first := s.settings.TimeCode; first != nil {
		j.Settings.TimeCode = new(first.After(pair.SinceFirst, s.settings.FrameRate))
	}
	j.Settings.RenumberedBy = pair.RenumberedBy
	return j
}

// findRange finds one range for all files, so that tiles have no seams.
func (s *shared) findRange(ctx context.Context, c *job.Common, pairs []names.Pair) (err error) {
	if i := slices.IndexFunc(pairs, func(pair names.Pair) bool { return files.IsDevice(pair.Input) }); i >= 0 {
		return picture.Usage(fmt.Errorf("%s is a pipe or a device, and an automatic range reads each of several files twice: give LO:HI", pairs[i].Input))
	}
	extents, failure := s.measureEach(ctx, c, pairs, analysis.StoredExtent)
	total := measure.NoExtent
	for _, extent := range extents {
		total = total.Union(extent)
	}
	if err := ctx.Err(); err != nil || total.Empty() && failure != nil {
		return cmp.Or(err, failure)
	}
	s.settings, err = analysis.WithAutoRange(s.settings, total)
	s.rangeFound = true
	return err
}

// findFits finds one factor for the frames of each pattern, so that they do not flicker.
func (s *shared) findFits(ctx context.Context, c *job.Common, all []names.Pair) {
	frames := slices.DeleteFunc(slices.Clone(all), func(pair names.Pair) bool { return !pair.Frame || files.IsDevice(pair.Input) })
	if len(frames) < 2 {
		return
	}
	magnitudes, _ := s.measureEach(ctx, c, frames, analysis.Magnitudes)
	frames = slices.DeleteFunc(frames, func(frame names.Pair) bool { _, read := magnitudes[frame.Input]; return !read })
	bySequence := map[string]measure.Extent{}
	for _, frame := range frames {
		total := magnitudes[frame.Input]
		if earlier, seen := bySequence[frame.Sequence]; seen {
			total = total.Union(earlier)
		}
		bySequence[frame.Sequence] = total
	}
	s.fits = map[string]*option.Fit{}
	for _, frame := range frames {
		power := analysis.FitPower(bySequence[frame.Sequence])
		s.fits[frame.Input] = &option.Fit{Power: power, Shared: power != analysis.FitPower(magnitudes[frame.Input])}
	}
}

type measurement func(context.Context, *engine.Engine, *source.File, *picture.Format, option.Settings) (measure.Extent, error)

// measureEach reads an extent from each input. One that fails is left out, to be
// reported when its turn comes; the last such failure is returned.
func (s *shared) measureEach(ctx context.Context, c *job.Common, pairs []names.Pair, read measurement) (extents map[string]measure.Extent, failure error) {
	var adding sync.Mutex
	extents = map[string]measure.Extent{}
	_ = each(ctx, c.Engine.Pool, pairs, func(pair names.Pair) { // its error is the context's, which the caller checks
		var extent measure.Extent
		err := pipeline.Recover(func() error {
			file, err := source.Open(ctx, pair.Input, c.Request)
			if err == nil {
				defer file.Close()
				extent, err = read(ctx, c.Engine, file, c.Target.Format, s.settings)
			}
			return err
		})
		adding.Lock()
		defer adding.Unlock()
		if err == nil {
			extents[pair.Input] = extent
		} else if !errors.Is(err, os.ErrNotExist) {
			failure = source.WithPath(pair.Input, err)
		}
	})
	return extents, failure
}
