package convert

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/imgconv/imgconv/convert/internal/pipeline"
	"github.com/imgconv/imgconv/convert/internal/plan"
	"github.com/imgconv/imgconv/convert/internal/record"
	"github.com/imgconv/imgconv/internal/files"
	"github.com/imgconv/imgconv/internal/kernel"
	"github.com/imgconv/imgconv/internal/picture"
)

// errNoWork ends an output at its first page.
var errNoWork = errors.New("nothing to write")

// An output is a file that pages are being written to.
type output struct {
	*task
	path    string
	first   int // page
	options picture.WriteOptions
	lead    *plan.Plan // of the first page
	file    *files.Output
	encoded picture.Writer
	counts  kernel.Counts
	black   pipeline.BlackWatch
	losses  []string // of every page
}

func (o *output) add(ctx context.Context, index int, page *page) error {
	p, err := plan.Conversion(page.Source, o.format, o.numbers)
	if err != nil {
		return err
	}
	o.warn(page.warnings...)
	if err := o.strictly(o.result.Warnings); err != nil { // also if the output is only planned, or skipped
		return err
	}
	kernels, err := pipeline.Compile(o.backend, p)
	switch {
	case err != nil:
		return err
	case o.lead == nil:
		o.options.Grain = kernels.Grain()
		if err := o.begin(ctx, p); err != nil {
			return err
		}
	case !sameShape(&p.Header, &o.lead.Header):
		return fmt.Errorf("its size, channels, alpha or nodata are not those of page %d: put #### in the output's name for numbered files", o.first)
	}
	reader, err := page.reader(p)
	if err != nil {
		return err
	}
	counts, err := o.pool.Run(ctx, pipeline.Job{
		Reader: reader, Kernels: kernels, Writer: o.encoded, Page: index - o.first, Black: &o.black, Progress: o.meterRows,
	})
	o.losses = appendNew(o.losses, p.Warnings(new(kernel.Counts))...)
	o.counts.Add(&counts)
	return err
}

// begin creates the file, or returns errNoWork.
func (o *output) begin(ctx context.Context, lead *plan.Plan) (err error) {
	h := &lead.Header
	o.lead, h.Fingerprint = lead, o.fingerprint()
	o.result.Width, o.result.Height, o.result.Channels = h.Width, h.Height, len(h.Channels)
	if r := o.numbers.GivenRange(); r != nil && !(r.Auto && o.DryRun) {
		o.result.Range = []float64{r.Lo, r.Hi}
	}
	switch {
	case o.SkipExisting && o.isDone(ctx, o.path, h, o.options):
		return errNoWork
	case o.DryRun:
		o.result.Status = Planned
		return errNoWork
	case o.writer != nil:
		o.file, err = files.ToStream("the output", o.writer)
	default:
		o.file, err = o.createFile(o.path)
	}
	if err == nil {
		o.encoded, err = o.format.Create(o.file, h, o.options)
	}
	if err == nil && lead.HashesRows {
		o.encoded = record.RowHasher(o.encoded, h)
	}
	return err
}

func (o *output) commit(ctx context.Context) error {
	if err := cmp.Or(o.encoded.Close(), o.source.checkUnchanged()); err != nil {
		return err
	}
	if warner, ok := o.encoded.(picture.Warner); ok {
		o.warn(warner.Warnings()...)
	}
	o.result.Notes = appendNew(o.result.Notes, o.lead.Notes...)
	if o.black.TurnedBlack() {
		o.losses = append(o.losses, plan.BlackWarning)
	}
	for _, warning := range appendNew(o.lead.Warnings(&o.counts), o.losses...) {
		if o.options.Pages < o.pageCount { // equal counts in two pages are two losses
			o.result.Warnings = append(o.result.Warnings, fmt.Sprintf("page %d: %s", o.first, warning))
		} else {
			o.warn(warning)
		}
	}
	if err := o.strictly(o.result.Warnings); err != nil {
		return err
	}
	size, err := o.file.Commit(ctx)
	o.result.Status, o.result.OutputBytes = Converted, o.result.OutputBytes+size
	return err
}

// meterRows counts rows as their share of the input's bytes.
func (o *output) meterRows(rows int) {
	bytes := o.result.InputBytes / int64(o.pageCount) * int64(rows) / int64(o.lead.Header.Height)
	o.metered += bytes
	o.meter.advance(bytes)
}
