package convert

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"

	"github.com/imgconv/imgconv/convert/internal/measure"
	"github.com/imgconv/imgconv/convert/internal/names"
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
	pairs, _, err := j.list(ctx, batch)
	if err != nil {
		return err
	}
	j.meter = c.newMeter(pairs)
	if j.Range == "auto" && len(pairs) > 1 && !j.DryRun {
		if err := j.shareRange(ctx, pairs); err != nil {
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
func (j *job) shareRange(ctx context.Context, pairs []names.Pair) error {
	if i := slices.IndexFunc(pairs, func(pair names.Pair) bool { return files.IsDevice(pair.Input) }); i >= 0 {
		return picture.Usage(fmt.Errorf("%s is a pipe or a device, and --range auto reads each of several files twice: give LO:HI", pairs[i].Input))
	}
	var adding sync.Mutex
	total, failure := measure.Nothing, error(nil)
	err := j.each(ctx, pairs, func(pair names.Pair) {
		extent, err := j.extentOf(ctx, pair.Input)
		adding.Lock()
		defer adding.Unlock()
		if err == nil {
			total = total.Union(extent)
		} else if !errors.Is(err, os.ErrNotExist) { // the file is reported when its turn comes
			failure = about(pair.Input, err)
		}
	})
	switch {
	case err != nil:
		return err
	case total.Empty() && failure != nil:
		return failure
	}
	j.plan.Range, err = autoRange(total)
	j.rangeKnown = true
	return err
}
