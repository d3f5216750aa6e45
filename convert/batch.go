package convert

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"sync"

	"github.com/imgconv/imgconv/convert/internal/measure"
	"github.com/imgconv/imgconv/convert/internal/names"
	"github.com/imgconv/imgconv/convert/internal/pipeline"
	"github.com/imgconv/imgconv/internal/files"
	"github.com/imgconv/imgconv/internal/picture"
)

// A Batch names the files of a run. With neither Output nor Folder, each output
// goes beside its input.
type Batch struct {
	// Inputs are files, folders, patterns such as plate.####.tif, or "-".
	Inputs []string
	// Output is the name of the only output, or a pattern that takes frame or page numbers.
	Output string
	// Folder gets the outputs, named after their inputs.
	Folder    string
	Recursive bool   // also takes the folders below a folder, and keeps the tree
	Frames    string // of a pattern, such as 1001-1100; by default those that exist
	Shard     string // K/N takes every Nth file from the Kth
	// Include lists extensions, such as dng, that a folder gives besides the usual ones.
	Include []string
	// Note, if set, is told what concerns the run and no one file, such as the
	// files that a folder holds and the run passes over.
	Note func(text string)
}

// Batch converts many files at once, and calls report for each as it ends, from
// one goroutine at a time. A file that fails does not stop the others and is no
// error here. An error means that nothing was started, or that ctx is done.
func (c *Converter) Batch(ctx context.Context, batch Batch, options Options, report func(Result)) error {
	j, err := c.newJob(options, batch.Output)
	if err != nil {
		return err
	}
	pairs, all, err := j.list(ctx, batch)
	if err != nil {
		return err
	}
	j.meter = c.newMeter(pairs)
	if j.plan.NeedsExtent() && len(pairs) > 1 && !j.DryRun {
		if err := j.shareRange(ctx, pairs); err != nil {
			return err
		}
	}
	if j.Fit && !j.DryRun {
		if err := j.shareFits(ctx, all); err != nil {
			return err
		}
	}
	for _, result := range j.unreadable {
		report(result)
	}
	var reporting sync.Mutex
	return c.each(ctx, pairs, func(pair names.Pair) {
		if result := j.run(ctx, &task{Pair: pair}); ctx.Err() == nil || result.Err == nil {
			reporting.Lock()
			defer reporting.Unlock()
			report(result)
		}
	})
}

// each gives every pair a core of its own, as they come free.
func (c *Converter) each(ctx context.Context, pairs []names.Pair, work func(names.Pair)) error {
	var running sync.WaitGroup
	for _, pair := range pairs {
		if c.pool.Enter(ctx) != nil {
			break
		}
		running.Go(func() {
			defer c.pool.Leave()
			work(pair)
		})
	}
	running.Wait()
	return ctx.Err()
}

// shareRange finds one range for all files, so that tiles have no seams.
func (j *job) shareRange(ctx context.Context, pairs []names.Pair) (err error) {
	if i := slices.IndexFunc(pairs, func(pair names.Pair) bool { return files.IsDevice(pair.Input) }); i >= 0 {
		return picture.Usage(fmt.Errorf("%s is a pipe or a device, and an automatic range reads each of several files twice: give LO:HI", pairs[i].Input))
	}
	extents, failure := j.measureEach(ctx, pairs, func(s *source) (measure.Extent, error) { return j.extent(ctx, s) })
	total := measure.Nothing
	for _, extent := range extents {
		total = total.Union(extent)
	}
	if err = ctx.Err(); err != nil || total.Empty() && failure != nil {
		return cmp.Or(err, failure)
	}
	j.plan, err = withAutoRange(j.plan, total)
	j.rangeKnown = true
	return err
}

// A sharedFit is the power of two that scales a frame along with the rest of its sequence.
type sharedFit struct {
	power int
	// key goes into the fingerprint, and is empty if the frame alone would get the same power.
	key string
}

// shareFits finds one factor for the frames of each pattern, so that they do not flicker.
func (j *job) shareFits(ctx context.Context, all []names.Pair) error {
	frames := slices.DeleteFunc(slices.Clone(all), func(pair names.Pair) bool { return !pair.Frame || files.IsDevice(pair.Input) })
	if len(frames) < 2 {
		return nil
	}
	sizes, _ := j.measureEach(ctx, frames, func(s *source) (measure.Extent, error) { return j.sizes(ctx, s, j.plan) })
	totals := map[string]measure.Extent{}
	for _, frame := range frames {
		if _, seen := totals[frame.Sequence]; !seen {
			totals[frame.Sequence] = measure.Nothing
		}
		if own, read := sizes[frame.Input]; read {
			totals[frame.Sequence] = totals[frame.Sequence].Union(own)
		}
	}
	j.fits = map[string]sharedFit{}
	for _, frame := range frames {
		if own, read := sizes[frame.Input]; read {
			shared := sharedFit{power: fitPower(totals[frame.Sequence])}
			if shared.power != fitPower(own) {
				shared.key = strconv.Itoa(shared.power)
			}
			j.fits[frame.Input] = shared
		}
	}
	return ctx.Err()
}

// measureEach reads an extent from each input. One that fails is left out, to be
// reported when its turn comes; the last such failure is returned.
func (j *job) measureEach(
	ctx context.Context, pairs []names.Pair, read func(*source) (measure.Extent, error),
) (extents map[string]measure.Extent, failure error) {
	var adding sync.Mutex
	extents = map[string]measure.Extent{}
	_ = j.each(ctx, pairs, func(pair names.Pair) { // its error is the context's
		var extent measure.Extent
		err := pipeline.Guard(func() error {
			return j.withSource(ctx, pair.Input, func(s *source) (err error) {
				extent, err = read(s)
				return err
			})
		})
		adding.Lock()
		defer adding.Unlock()
		if err == nil {
			extents[pair.Input] = extent
		} else if !errors.Is(err, os.ErrNotExist) {
			failure = about(pair.Input, err)
		}
	})
	return extents, failure
}
