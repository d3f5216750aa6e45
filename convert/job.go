package convert

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/imgconv/imgconv/convert/internal/pipeline"
	"github.com/imgconv/imgconv/internal/picture"
)

// A job is what the files of one run share.
type job struct {
	*Converter
	*settings
	format *picture.Format
	write  picture.WriteOptions
	guard  *guard
	meter  *meter
	// unreadable holds the inputs that failed while they were listed.
	unreadable []Result
	// numbersPages is set if each output's name is a pattern for its pages.
	numbersPages bool
	// rangeKnown is set once an automatic range has been found for all files.
	rangeKnown bool
	// fits holds, by input, the factors that the frames of a sequence share.
	fits map[string]sharedFit
}

func (c *Converter) newJob(options Options, output string) (j *job, err error) {
	j = &job{Converter: c}
	if j.settings, err = parseOptions(options); err != nil {
		return nil, err
	}
	if j.format, err = j.outputFormat(output); err != nil {
		return nil, err
	}
	if !j.format.Has(picture.HasWindows) {
		j.Window = cmp.Or(j.Window, "display")
	}
	j.write, err = j.writeOptions(j.format)
	return j, err
}

// run carries out a task. The caller has entered the pool.
func (j *job) run(ctx context.Context, t *task) Result {
	start := time.Now()
	t.job, t.result = j, Result{Input: t.Input, Output: t.Output, Status: Skipped, Backend: j.backend.Name()}
	err := pipeline.Guard(func() error { return t.convert(ctx) })
	if err != nil {
		t.result.Status, t.result.Err = Failed, about(t.Input, err)
	}
	if t.Frame && t.source == nil && errors.Is(err, os.ErrNotExist) {
		t.result.Status, t.result.Err = Missing, fmt.Errorf("%s: the frame is missing: %w", t.Input, err)
	}
	j.meter.advance(t.result.InputBytes - t.metered)
	t.result.Elapsed = time.Since(start)
	return t.result
}
