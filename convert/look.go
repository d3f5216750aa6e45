package convert

import (
	"cmp"
	"context"
	"errors"

	"github.com/imgconv/imgconv/convert/internal/pipeline"
	"github.com/imgconv/imgconv/internal/files"
	"github.com/imgconv/imgconv/internal/picture"
)

// withPages opens files to look at, and enters the pool, around look. Its pages
// are freed when it returns.
func (c *Converter) withPages(ctx context.Context, options Options, paths []string, look func(context.Context, *settings, []*source) error) error {
	s, err := parseOptions(options)
	if err != nil {
		return err
	}
	if s.firstPage != s.lastPage || s.Range == "auto" {
		return picture.Usage(errors.New("this looks at one page, as it is: give --pages N, and no automatic range"))
	}
	s.Window, s.plan.Type = cmp.Or(s.Window, "display"), 0
	var sources []*source
	for _, path := range paths {
		input, err := files.Open(ctx, path)
		if err != nil {
			return about(path, err)
		}
		defer input.Close()
		opened, err := s.identify(input, path)
		if err != nil {
			return about(path, err)
		}
		sources = append(sources, opened)
	}
	if err := c.pool.Enter(ctx); err != nil {
		return err
	}
	defer c.pool.Leave()
	ctx, release := context.WithCancel(ctx)
	defer release()
	return pipeline.Guard(func() error { return look(ctx, s, sources) })
}

// onlyPage opens the one page that was asked for.
func (s *source) onlyPage(ctx context.Context) (*page, error) {
	first, _, err := s.pages()
	if err != nil {
		return nil, err
	}
	return s.page(ctx, first)
}
