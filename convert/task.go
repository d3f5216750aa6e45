package convert

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/imgconv/imgconv/convert/internal/names"
	"github.com/imgconv/imgconv/convert/internal/plan"
	"github.com/imgconv/imgconv/internal/files"
	"github.com/imgconv/imgconv/internal/picture"
)

// A task is the conversion of one input.
type task struct {
	*job
	names.Pair
	// reader and writer, if set, take the place of the named files.
	reader io.Reader
	writer io.Writer

	source    *source
	numbers   plan.Settings // the job's, with the range known
	sharedFit sharedFit
	pageCount int // how many are converted
	metered   int64
	result    Result
}

func (t *task) convert(ctx context.Context) (err error) {
	input, err := t.openInput(ctx)
	if err != nil {
		return err
	}
	defer input.Close()
	t.result.InputBytes = input.Size()
	if t.source, err = t.identify(input, t.Input); err != nil {
		return err
	}
	first, last, err := t.source.pages()
	if err != nil {
		return err
	}
	t.warn(t.source.pagesLeftOut()...)
	if err := t.findRange(ctx); err != nil {
		return err
	}
	if err := t.findFit(ctx); err != nil {
		return err
	}
	t.pageCount = last - first + 1
	pattern, numbered := t.PagePattern()
	if !numbered || !t.numbersPages {
		return t.writeFile(ctx, t.Output, first, last, t.lastPage != t.firstPage)
	}
	for page := first; page <= last; page++ {
		if err := t.guard.check(ctx, pattern.Name(page)); err != nil {
			return err
		}
	}
	if t.Strict && last > first { // a warning in a late page must leave no early one
		if err := t.trial().writeNumbered(ctx, pattern, first, last); err != nil {
			return err
		}
	}
	return t.writeNumbered(ctx, pattern, first, last)
}

// trial returns a copy of the task that keeps no output and shows no progress.
func (t *task) trial() *task {
	trial, unmetered := *t, *t.job
	unmetered.meter = nil
	trial.job, trial.writer = &unmetered, io.Discard
	return &trial
}

func (t *task) writeNumbered(ctx context.Context, pattern names.Pattern, first, last int) (err error) {
	for page := first; page <= last && err == nil; page++ {
		err = t.writeFile(ctx, pattern.Name(page), page, page, false)
	}
	return err
}

func (t *task) openInput(ctx context.Context) (*files.Input, error) {
	if t.reader != nil {
		return files.Spool(ctx, t.reader)
	}
	return files.Open(ctx, t.Input)
}

func (t *task) findRange(ctx context.Context) error {
	if t.numbers = t.plan; !t.plan.NeedsExtent() || t.rangeKnown || t.DryRun {
		return nil
	}
	extent, err := t.extent(ctx, t.source)
	if err == nil {
		t.numbers, err = withAutoRange(t.numbers, extent)
	}
	return err
}

func (t *task) findFit(ctx context.Context) error {
	if !t.Fit || t.DryRun {
		return nil
	}
	if shared, known := t.fits[t.Input]; known && t.Frame {
		t.sharedFit, t.numbers.Fit = shared, &shared.power
		return nil
	}
	sizes, err := t.sizes(ctx, t.source, t.numbers)
	t.numbers.Fit = new(fitPower(sizes))
	return err
}

// writeFile makes one output of some pages, unless there is no need.
func (t *task) writeFile(ctx context.Context, path string, first, last int, stack bool) error {
	if last > first && !t.format.Has(picture.Stacks) {
		return picture.Usage(fmt.Errorf("%s output holds one page: put #### in its name for numbered files", t.format.Name))
	}
	o := &output{task: t, path: path, first: first, options: t.write}
	o.options.Pages, o.options.Stack = last-first+1, stack
	defer func() { o.file.Discard() }()
	switch err := t.source.eachPage(ctx, first, last, o.add); {
	case errors.Is(err, errNoWork):
		return nil
	case err != nil:
		return cmp.Or(t.source.checkUnchanged(), err)
	}
	return o.commit(ctx)
}

func (t *task) warn(warnings ...string) {
	t.result.Warnings = appendNew(t.result.Warnings, warnings...)
}

func appendNew(list []string, items ...string) []string {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}
