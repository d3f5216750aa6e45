package convert

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/imgconv/imgconv/convert/internal/names"
	"github.com/imgconv/imgconv/convert/internal/pipeline"
	"github.com/imgconv/imgconv/convert/internal/plan"
	"github.com/imgconv/imgconv/internal/files"
	"github.com/imgconv/imgconv/internal/kernel"
	"github.com/imgconv/imgconv/internal/picture"
)

// A task is the conversion of one input.
type task struct {
	*Converter
	*settings
	Result
	format    *picture.Format
	write     picture.WriteOptions
	source    *source
	pageCount int64 // how many are converted
}

// prepare settles everything that needs no look inside the input.
func (t *task) prepare(options Options) (err error) {
	if t.settings, err = parseOptions(options); err != nil {
		return err
	}
	if t.format, err = t.outputFormat(t.Output); err != nil {
		return err
	}
	if t.Output == "" {
		t.Output = files.Standard
		if t.Input != files.Standard {
			t.Output = strings.TrimSuffix(t.Input, filepath.Ext(t.Input)) + t.format.Extensions[0]
		}
	}
	in, _ := os.Stat(t.Input)
	if out, err := os.Stat(t.Output); err == nil && os.SameFile(in, out) {
		return picture.Usage(fmt.Errorf("the output %s is the input", t.Output))
	}
	if t.Window == "" && !t.format.Has(picture.Frames) {
		t.Window = "display"
	}
	t.write, err = t.writeOptions(t.format)
	return err
}

// conclude records how a stage ended.
func (t *task) conclude(err error) {
	t.Status, t.Backend = Converted, t.backend.Name()
	if err != nil {
		t.Status, t.Err = Failed, fmt.Errorf("%s: %w", t.Input, err)
	}
}

func (t *task) convert(ctx context.Context) (err error) {
	start := time.Now()
	defer func() { t.Elapsed = time.Since(start) }()
	if t.source, err = t.open(ctx, t.Input); err != nil {
		return err
	}
	defer t.source.Close()
	t.InputBytes = t.source.size
	first, last, err := t.source.pages()
	if err != nil {
		return err
	}
	if count := t.source.file.Pages(); count > 1 && t.Pages == "" {
		t.warn(fmt.Sprintf("only the first of %d pages is converted (--pages chooses)", count))
	}
	if t.Range == "auto" {
		extent, err := t.extent(ctx, t.source)
		if err != nil {
			return err
		}
		if t.plan.Range, err = autoRange(extent); err != nil {
			return err
		}
	}
	t.pageCount = int64(last - first + 1)
	pattern, numbered := names.ParsePattern(t.Output)
	if !numbered || t.Pages == "" {
		return t.writeFile(ctx, t.Output, first, last, t.lastPage != t.firstPage)
	}
	for page := first; page <= last && err == nil; page++ {
		err = t.writeFile(ctx, pattern.Name(page), page, page, false)
	}
	return err
}

// writeFile writes pages to one output.
func (t *task) writeFile(ctx context.Context, path string, first, last int, stack bool) error {
	if last > first && !t.format.Has(picture.Stacks) {
		return picture.Usage(fmt.Errorf("%s output holds one page: put #### in its name for numbered files", t.format.Name))
	}
	options := t.write
	options.Pages, options.Stack = last-first+1, stack
	var (
		output *files.Output
		writer picture.Writer
		lead   *plan.Plan // of the first page
		counts kernel.Counts
	)
	defer func() { output.Discard() }()
	err := t.source.eachPage(ctx, first, last, func(index int, page *page) error {
		t.warn(page.warnings...)
		p, err := plan.Make(page.Source, t.format, t.plan)
		if err != nil {
			return err
		}
		if lead == nil {
			lead = p
			if output, writer, err = t.create(path, &p.Header, options); err != nil {
				return err
			}
		} else if !sameShape(&p.Header, &lead.Header) {
			return fmt.Errorf("its size or channels are not those of page %d: put #### in the output's name for numbered files", first)
		}
		met, err := t.run(ctx, p, pipeline.Job{Reader: page, Writer: writer, Page: index - first, Progress: t.pageProgress(p.Header.Height)})
		counts.Add(&met)
		return err
	})
	if err == nil {
		err = writer.Close()
	}
	if err != nil {
		return err
	}
	t.Notes = appendNew(t.Notes, lead.Notes...)
	if t.warn(lead.Warnings(&counts)...); t.Strict && len(t.Warnings) > 0 {
		return errors.New("--strict: " + strings.Join(t.Warnings, "; "))
	}
	size, err := output.Commit(ctx)
	t.OutputBytes += size
	return err
}

func (t *task) create(path string, h *picture.Header, options picture.WriteOptions) (*files.Output, picture.Writer, error) {
	t.Width, t.Height, t.Result.Channels = h.Width, h.Height, len(h.Channels)
	output, err := files.Create(path, false)
	if err != nil {
		return nil, nil, err
	}
	writer, err := t.format.Create(output, h, options)
	return output, writer, err
}

// pageProgress counts a page's rows as its share of the input's bytes.
func (t *task) pageProgress(height int) func(rows int) {
	if t.progress == nil {
		return nil
	}
	return func(rows int) { t.progress(t.InputBytes / t.pageCount * int64(rows) / int64(height)) }
}

func (t *task) warn(warnings ...string) { t.Warnings = appendNew(t.Warnings, warnings...) }

func appendNew(list []string, items ...string) []string {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}
