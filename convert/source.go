package convert

import (
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/imgconv/imgconv/codec"
	"github.com/imgconv/imgconv/convert/internal/view"
	"github.com/imgconv/imgconv/internal/files"
	"github.com/imgconv/imgconv/internal/picture"
	"github.com/imgconv/imgconv/internal/sample"
)

// A source is an opened input.
type source struct {
	*settings
	io.Closer
	size   int64
	format *picture.Format
	file   picture.File
}

func (s *settings) open(ctx context.Context, path string) (*source, error) {
	input, err := files.Open(ctx, path)
	if err != nil {
		return nil, err
	}
	return s.identify(input, path)
}

// identify takes the input over, and closes it on failure.
func (s *settings) identify(input *files.Input, name string) (*source, error) {
	opened := &source{settings: s, Closer: input, size: input.Size()}
	var err error
	if opened.format, err = codec.Identify(input, name, s.read); err == nil && opened.format.Open == nil {
		err = fmt.Errorf("%w: reading %s files", picture.ErrUnsupported, opened.format.Name)
	} else if err == nil {
		opened.file, err = opened.format.Open(input, s.read)
	}
	if err != nil {
		_ = input.Close() // it was only read
		return nil, err
	}
	return opened, nil
}

// pages returns the first and the last of the pages that were asked for.
func (s *source) pages() (first, last int, err error) {
	count := s.file.Pages()
	first, last = s.firstPage, s.lastPage
	if last == lastOfAll {
		last = count - 1
	}
	if last >= count {
		return 0, 0, fmt.Errorf("--pages %s: the file has %d, numbered from 0", s.Pages, count)
	}
	return first, last, nil
}

// page opens a page as the options present it. It is good until ctx is done.
func (s *source) page(ctx context.Context, index int) (picture.Reader, error) {
	reader, err := s.file.Page(index)
	if err != nil {
		return nil, err
	}
	h := reader.Header()
	if pixels := int64(h.Width) * int64(h.Height); pixels > s.MaxPixels {
		return nil, fmt.Errorf("%w: %dx%d is %d pixels, and the limit is %d (--max-pixels)",
			picture.ErrLimit, h.Width, h.Height, pixels, s.MaxPixels)
	}
	if t := h.Channels[0].Type; s.Preset == Unpack && t != sample.Unit16 {
		return nil, picture.Usage(fmt.Errorf("unpack reads unit16, and this %s holds %s: use convert", s.format.Name, t))
	}
	turn := view.Upright(h.Orientation)
	turn.ReverseRows = turn.ReverseRows != s.Flip
	if turn == (view.Turn{}) {
		return reader, nil
	}
	reader = turn.Apply(ctx, reader)
	h = reader.Header()
	return reader, picture.CheckSize(int64(h.Width), int64(h.Height), 1, int64(h.PixelBytes()))
}

// eachPage visits the pages from first to last, and says which of several failed.
func (s *source) eachPage(ctx context.Context, first, last int, visit func(index int, page picture.Reader) error) error {
	for index := first; index <= last; index++ {
		pageCtx, release := context.WithCancel(ctx)
		page, err := s.page(pageCtx, index)
		if err == nil {
			err = visit(index, page)
		}
		release()
		if err != nil && last > 0 {
			return fmt.Errorf("page %d: %w", index, err)
		} else if err != nil {
			return err
		}
	}
	return nil
}

// sameShape reports whether two pages can be slices of one stack.
func sameShape(a, b *picture.Header) bool {
	return a.Width == b.Width && a.Height == b.Height && slices.Equal(a.Channels, b.Channels)
}
