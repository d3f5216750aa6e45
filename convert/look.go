package convert

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/imgconv/imgconv/codec"
	"github.com/imgconv/imgconv/convert/internal/measure"
	"github.com/imgconv/imgconv/convert/internal/names"
	"github.com/imgconv/imgconv/convert/internal/plan"
	"github.com/imgconv/imgconv/internal/buffer"
	"github.com/imgconv/imgconv/internal/colour"
	"github.com/imgconv/imgconv/internal/sample"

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

// knownSpace is nil if a picture's space is not stated, or cannot be read.
func knownSpace(h *picture.Header, given *colour.Space) *colour.Space {
	space, _ := plan.Space(h, given)
	return space
}

// paint writes a PNG of what fill sends to the writer that it is given.
func (s *settings) paint(
	ctx context.Context, inputs []string, path string, h *picture.Header, painter measure.Painter, fill func(picture.Writer) error,
) error {
	format := codec.Lookup("png")
	if extension := filepath.Ext(path); extension != "" && codec.Lookup(extension) != format {
		return picture.Usage(fmt.Errorf("%s: the picture is a PNG, so end its name with .png", path))
	}
	var pairs []names.Pair
	for _, input := range inputs {
		pairs = append(pairs, names.Pair{Input: input, Output: path})
	}
	guard := newGuard(pairs, s.Force)
	if err := cmp.Or(guard.check(ctx, path), guard.checkNotAGlob(ctx, pairs[0], s.read)); err != nil {
		return err
	}
	file, err := files.Create(path, false)
	if err != nil {
		return err
	}
	defer file.Discard()
	shown := &picture.Header{Width: h.Width, Height: h.Height, Channels: picture.NameChannels(sample.U8, len(picture.RGB), picture.RGB, -1)}
	png, err := format.Create(file, shown, picture.WriteOptions{Pages: 1, Level: 2})
	if err != nil {
		return err
	}
	var memory buffer.Set
	defer memory.Release()
	if err := fill(painter.Writer(h, png, &memory)); err != nil {
		return err
	}
	if err := png.Close(); err != nil {
		return err
	}
	_, err = file.Commit(ctx)
	return err
}
