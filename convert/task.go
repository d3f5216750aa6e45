package convert

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/imgconv/imgconv/convert/internal/pipeline"
	"github.com/imgconv/imgconv/convert/internal/plan"
	"github.com/imgconv/imgconv/internal/files"
	"github.com/imgconv/imgconv/internal/picture"
)

// A task is the conversion of one file.
type task struct {
	*Converter
	*settings
	Result
	format *picture.Format
	write  picture.WriteOptions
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

func (t *task) convert(ctx context.Context) error {
	start := time.Now()
	defer func() { t.Elapsed = time.Since(start) }()
	input, err := files.Open(ctx, t.Input)
	if err != nil {
		return err
	}
	defer input.Close()
	t.InputBytes = input.Size()
	source, err := t.open(input, t.Input)
	if err != nil {
		return err
	}
	if pages := source.file.Pages(); pages > 1 {
		t.Warnings = append(t.Warnings, fmt.Sprintf("only the first of %d pages is converted", pages))
	}
	reader, err := source.page(0)
	if err != nil {
		return err
	}
	p, err := plan.Make(reader.Header(), t.format, t.plan)
	if err != nil {
		return err
	}
	t.Width, t.Height, t.Channels, t.Notes = p.Header.Width, p.Header.Height, len(p.Header.Channels), p.Notes
	kernels, err := pipeline.Compile(t.backend, p)
	if err != nil {
		return err
	}
	output, err := files.Create(t.Output, false)
	if err != nil {
		return err
	}
	defer output.Discard()
	writer, err := t.format.Create(output, &p.Header, t.write)
	if err != nil {
		return err
	}
	job := pipeline.Job{Reader: reader, Kernels: kernels, Writer: writer}
	if t.progress != nil {
		job.Progress = func(rows int) { t.progress(t.InputBytes * int64(rows) / int64(t.Height)) }
	}
	counts, err := t.pool.Run(ctx, job)
	if err != nil {
		return err
	}
	if err := writer.Close(); err != nil {
		return err
	}
	if t.Warnings = append(t.Warnings, p.Warnings(&counts)...); t.Strict && len(t.Warnings) > 0 {
		return errors.New("--strict: " + strings.Join(t.Warnings, "; "))
	}
	t.OutputBytes, err = output.Commit(ctx)
	return err
}
