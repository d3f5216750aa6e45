// Package engine carries out plans: it opens a plan's stages over a page, and has
// the pool's workers take the rows through them to a writer.
package engine

import (
	"context"

	"github.com/imgconv/imgconv/convert/internal/pipeline"
	"github.com/imgconv/imgconv/convert/internal/plan"
	"github.com/imgconv/imgconv/convert/internal/stage"
	"github.com/imgconv/imgconv/internal/kernel"
	"github.com/imgconv/imgconv/internal/picture"
)

// An Engine is the backend, the cores and the memory that all conversions share.
// The caller of any of its methods has entered the pool.
type Engine struct {
	Backend kernel.Backend
	Pool    *pipeline.Pool
}

// A Destination is where a page's rows go.
type Destination struct {
	Writer picture.Writer
	Page   int // of the output
	// Progress, if set, is told of rows as they are written, by one goroutine at a time.
	Progress func(rows int)
}

// Open readies a plan's stages over a page.
func (e *Engine) Open(ctx context.Context, page stage.Page, p *plan.Plan) (*stage.Chain, error) {
	return stage.Open(ctx, e.Backend, page, p.Stages, &p.Final)
}

// Grain is how many samples a writer should ask for at once. It fails if the backend
// cannot run the plan.
func (e *Engine) Grain(p *plan.Plan) (int, error) {
	kernels, err := p.Final.Compile(e.Backend)
	if err != nil {
		return 0, err
	}
	return kernels.Grain(), nil
}

// Run takes a page through a plan, and returns what its samples met.
func (e *Engine) Run(ctx context.Context, page stage.Page, p *plan.Plan, to Destination) (stage.Outcome, error) {
	chain, err := e.Open(ctx, page, p)
	if err != nil {
		return stage.Outcome{}, err
	}
	err = e.Pool.Run(ctx, pipeline.Job{Reader: chain.Reader, Kernels: chain.Final, Writer: to.Writer, Page: to.Page, Progress: to.Progress})
	return chain.Close(), err
}

// Copy passes a reader's rows to a writer as they are.
func (e *Engine) Copy(ctx context.Context, reader picture.Reader, writer picture.Writer) error {
	kernels, err := plan.Copy(reader.Header()).Final.Compile(e.Backend)
	if err != nil {
		return err
	}
	return e.Pool.Run(ctx, pipeline.Job{Reader: reader, Kernels: kernels, Writer: writer})
}
