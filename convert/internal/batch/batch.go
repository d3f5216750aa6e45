// Package batch runs many jobs: it lists the files, makes sure that they destroy
// nothing, finds what they must share, and gives each a core as one comes free.
package batch

import (
	"context"
	"sync"

	"github.com/imgconv/imgconv/convert/internal/engine"
	"github.com/imgconv/imgconv/convert/internal/job"
	"github.com/imgconv/imgconv/convert/internal/names"
	"github.com/imgconv/imgconv/convert/internal/pipeline"
	"github.com/imgconv/imgconv/convert/internal/source"
	"github.com/imgconv/imgconv/internal/option"
)

// Files are the names that a user gave for a run. Package convert describes the fields.
type Files struct {
	Inputs         []string
	Output, Folder string
	Recursive      bool
	Stack          bool
	Include        []string
	Note           func(text string)
	Listed         func(results int)
}

// Run converts the files, and calls report for each as it ends, from one goroutine
// at a time. Progress, which may be nil, is told of the inputs' bytes.
func Run(ctx context.Context, e *engine.Engine, request *option.Request, given Files, progress func(done, total int64), report func(job.Result)) error {
	target, err := request.Target(given.Output)
	if err != nil {
		return err
	}
	common := &job.Common{Engine: e, Request: request, Target: target}
	if given.Note == nil {
		given.Note = func(string) {}
	}
	if given.Stack {
		return runStack(ctx, common, given, progress, report)
	}
	listed, err := list(ctx, common, given)
	if err != nil {
		return err
	}
	if given.Listed != nil {
		given.Listed(len(listed.shard) + len(listed.unreadable))
	}
	for _, note := range request.Settings.StampNotes(len(listed.all) > 1) {
		given.Note(note)
	}
	shared, err := findShared(ctx, common, listed)
	if err != nil {
		return err
	}
	for _, pair := range listed.unreadable {
		report(job.Result{Input: pair.Input, Output: pair.Output, Status: job.Failed, Err: source.WithPath(pair.Input, pair.Err)})
	}
	var observe func(done, total int64)
	common.Engine, observe = e.ForRun(len(listed.shard))
	advance := newProgress(listed.shard, progress, observe)
	var reporting sync.Mutex
	return each(ctx, e.Pool, listed.shard, func(pair names.Pair) {
		j := shared.job(pair)
		j.Progress = advance
		if result := common.Run(ctx, j); ctx.Err() == nil || result.Err == nil {
			reporting.Lock()
			defer reporting.Unlock()
			report(result)
		}
	})
}

// each gives every pair a core of its own, as they come free.
func each(ctx context.Context, pool *pipeline.Pool, pairs []names.Pair, work func(names.Pair)) error {
	var running sync.WaitGroup
	for _, pair := range pairs {
		if pool.Enter(ctx) != nil {
			break
		}
		running.Go(func() {
			defer pool.Leave()
			work(pair)
		})
	}
	running.Wait()
	return ctx.Err()
}
