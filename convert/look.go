package convert

import (
	"cmp"
	"context"
	"errors"

	"github.com/imgconv/imgconv/convert/internal/pipeline"
	"github.com/imgconv/imgconv/convert/internal/plan"
	"github.com/imgconv/imgconv/internal/colour"
	"github.com/imgconv/imgconv/internal/files"
	"github.com/imgconv/imgconv/internal/picture"
)

// A viewing is a look at the pages of a file or two.
type viewing struct {
	*Converter
	*settings
	paths    []string
	sources  []*source
	warnings []string
}

// view opens the files, and enters the pool, around look. It returns what was left
// out, and frees the pages.
func (c *Converter) view(ctx context.Context, options Options, paths []string, look func(context.Context, *viewing) error) (warnings []string, err error) {
	v := &viewing{Converter: c, paths: paths}
	if v.settings, err = parseOptions(options); err != nil {
		return nil, err
	}
	if v.Range != "" || v.InputRange != "" {
		return nil, picture.Usage(errors.New("a range is for conversions"))
	}
	v.Window, v.plan.Type = cmp.Or(v.Window, "display"), 0
	for _, path := range paths {
		input, err := files.Open(ctx, path)
		if err != nil {
			return nil, about(path, err)
		}
		defer input.Close()
		opened, err := v.identify(input, path)
		if err == nil {
			_, _, err = opened.pages()
		}
		if err != nil {
			return nil, about(path, err)
		}
		v.sources = append(v.sources, opened)
		v.warn(path, opened.pagesLeftOut()...)
	}
	if err := c.pool.Enter(ctx); err != nil {
		return nil, err
	}
	defer c.pool.Leave()
	ctx, release := context.WithCancel(ctx)
	defer release()
	err = pipeline.Guard(func() error { return look(ctx, v) })
	return v.warnings, cmp.Or(v.checkUnchanged(), err, v.strictly(v.warnings))
}

func (v *viewing) warn(path string, warnings ...string) {
	for _, warning := range warnings {
		v.warnings = appendNew(v.warnings, path+": "+warning)
	}
}

// open opens a page of one of the files.
func (v *viewing) open(ctx context.Context, side, index int) (*page, error) {
	page, err := v.sources[side].page(ctx, index)
	if err != nil {
		return nil, about(v.paths[side], err)
	}
	v.warn(v.paths[side], page.warnings...)
	return page, nil
}

// checkOnePage refuses several pages for what is painted.
func (v *viewing) checkOnePage() error {
	if v.firstPage != v.lastPage {
		return picture.Usage(errors.New("a PNG shows one page: give --pages N"))
	}
	return nil
}

// knownSpace is nil if a picture's space is not stated, or cannot be read.
func knownSpace(h *picture.Header, given *colour.Space) *colour.Space {
	space, _ := plan.Space(h, given)
	return space
}
