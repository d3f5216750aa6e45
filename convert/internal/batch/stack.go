package batch

import (
	"context"
	"errors"
	"fmt"

	"github.com/imgconv/imgconv/convert/internal/job"
	"github.com/imgconv/imgconv/convert/internal/names"
	"github.com/imgconv/imgconv/convert/internal/overwrite"
	"github.com/imgconv/imgconv/convert/internal/source"
	"github.com/imgconv/imgconv/internal/files"
	"github.com/imgconv/imgconv/internal/picture"
)

// runStack makes one output of all the inputs, in one job.
func runStack(ctx context.Context, common *job.Common, given Files, progress func(done, total int64), report func(job.Result)) error {
	pairs, err := listStack(ctx, common, given)
	if err != nil {
		return err
	}
	for _, note := range common.Request.Settings.StampNotes(false) {
		given.Note(note)
	}
	j := job.Job{Names: names.Pair{Input: pairs[0].Input, Output: given.Output}, Settings: common.Request.Settings, Progress: newProgress(pairs, progress)}
	for _, pair := range pairs {
		j.Stack = append(j.Stack, pair.Input)
	}
	return each(ctx, common.Engine.Pool, pairs[:1], func(names.Pair) {
		if result := common.Run(ctx, j); ctx.Err() == nil || result.Err == nil {
			report(result)
		}
	})
}

// listStack finds a stack's inputs, and makes sure that its output destroys nothing.
func listStack(ctx context.Context, common *job.Common, given Files) ([]names.Pair, error) {
	switch format := common.Target.Format; {
	case given.Output == "" || given.Folder != "" || len(given.Inputs) == 0:
		return nil, picture.Usage(errors.New("--stack takes its inputs and then one output, with no -o"))
	case common.Request.Shard.Count > 1:
		return nil, picture.Usage(errors.New("--stack makes one output, which --shard cannot divide"))
	case common.Request.Pages.ByAxis():
		return nil, picture.Usage(errors.New("--stack cannot go with --hyperstack or --select: use --pages to pick from each input"))
	case !format.Has(picture.Stacks | picture.HasParts):
		return nil, picture.Usage(fmt.Errorf("%s output holds one page: --stack writes .exr, .tif, .npy or .raw", format.Name))
	}
	pairs, err := namesOf(ctx, common, given).WithRepeats()
	if err != nil {
		return nil, err
	}
	for _, pair := range pairs {
		switch {
		case pair.Err != nil:
			return nil, source.WithPath(pair.Input, pair.Err)
		case pair.Input == files.Standard || files.IsDevice(pair.Input):
			return nil, picture.Usage(fmt.Errorf("%s is a pipe or a device, and --stack opens each input more than once", pair.Input))
		case pair.Output != given.Output:
			return nil, picture.Usage(fmt.Errorf("--stack makes one output, and %s is a pattern for many", given.Output))
		}
	}
	common.Guard = overwrite.NewGuard(pairs, common.Request)
	if err := common.Guard.Check(ctx, given.Output); err != nil {
		return nil, err
	}
	if last := pairs[len(pairs)-1]; !last.Frame {
		return pairs, common.Guard.CheckNotAGlob(ctx, last)
	}
	return pairs, nil
}
