package convert

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/imgconv/imgconv/codec"
	"github.com/imgconv/imgconv/convert/internal/plan"
	"github.com/imgconv/imgconv/convert/internal/record"
	"github.com/imgconv/imgconv/convert/internal/view"
	"github.com/imgconv/imgconv/internal/files"
	"github.com/imgconv/imgconv/internal/picture"
	"github.com/imgconv/imgconv/internal/sample"
)

// A source is an opened input.
type source struct {
	*settings
	format *picture.Format
	input  picture.Source
	file   picture.File
}

// withSource opens a path around use.
func (s *settings) withSource(ctx context.Context, path string, use func(*source) error) error {
	input, err := files.Open(ctx, path)
	if err != nil {
		return err
	}
	defer input.Close()
	opened, err := s.identify(input, path)
	if err != nil {
		return err
	}
	return use(opened)
}

func (s *settings) identify(input picture.Source, name string) (*source, error) {
	format, err := codec.Identify(input, name, s.read)
	if err != nil {
		return nil, err
	}
	options := s.read
	options.Name = name
	file, err := format.Open(input, options)
	return &source{s, format, input, file}, err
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

// pagesLeftOut warns of the pages that nobody has asked for or against.
func (s *source) pagesLeftOut() []string {
	if count := s.file.Pages(); count > 1 && s.Pages == "" {
		return []string{fmt.Sprintf("only the first of %d pages is read (--pages chooses)", count)}
	}
	return nil
}

// A page is one of a source's, as the options present it.
type page struct {
	picture.Reader
	plan.Source
	warnings []string
	mask     func() (picture.Reader, error)
}

func (p *page) Header() *picture.Header { return p.Source.Header }

// reader returns the rows that a plan's program takes.
func (p *page) reader(plan *plan.Plan) (picture.Reader, error) {
	if plan.Mask == nil {
		return p, nil
	}
	mask, err := p.mask()
	if err != nil {
		return nil, err
	}
	return view.Masked(p, mask, plan.Mask), nil
}

// page opens a page, which is good until ctx is done.
func (s *source) page(ctx context.Context, index int) (*page, error) {
	reader, err := s.file.Page(index)
	if err != nil {
		return nil, err
	}
	if t := reader.Header().Channels[0].Type; s.Preset == Unpack && t != sample.Unit16 {
		return nil, picture.Usage(fmt.Errorf("unpack reads unit16, and this %s holds %s: use convert", s.format.Name, t))
	}
	if err := s.checkSize(reader.Header()); err != nil {
		return nil, err
	}
	p := &page{Source: plan.Source{Header: reader.Header(), Format: s.format.Name}, warnings: slices.Clone(reader.Header().Warnings)}
	if !s.NoRestore {
		if recorded, err := record.Decode(reader.Header()); err != nil {
			p.warnings = append(p.warnings, "imgconv's record of the source is ignored: "+err.Error())
		} else if recorded != nil {
			edited, err := recorded.Edited(reader)
			if err != nil {
				return nil, err
			}
			p.Source = p.WithRecord(recorded, edited)
			reader = view.Relabelled(reader, p.Source.Header)
		}
	}
	p.StoredGeo = reader.Header().Geo
	if w := reader.Header().Windows; w != nil && s.Window == "display" {
		if !w.Data.In(w.Display) {
			p.warnings = append(p.warnings, "the samples outside the display window are left out (--window data keeps them)")
		}
		reader = view.Display(reader)
	}
	turn := view.Upright(reader.Header().Orientation)
	if turn.ReverseRows = turn.ReverseRows != s.Flip; turn != (view.Turn{}) {
		reader = turn.Apply(ctx, reader)
	}
	p.mask = func() (picture.Reader, error) {
		mask, err := s.file.(picture.Masker).Mask(index)
		if err == nil && turn != (view.Turn{}) {
			mask = turn.Apply(ctx, mask)
		}
		return mask, err
	}
	if picture.SuspectedBomb(s.input, reader.Header()) {
		stored, err := s.file.Page(index)
		if err != nil {
			return nil, err
		}
		reader = view.Prevalidated(ctx, reader, stored)
	}
	p.Reader, p.Source.Header = reader, reader.Header()
	return p, s.checkSize(p.Header())
}

func (s *source) checkSize(h *picture.Header) error {
	if err := picture.CheckSize(int64(h.Width), int64(h.Height), 1, int64(h.PixelBytes())); err != nil {
		return err
	}
	if pixels := int64(h.Width) * int64(h.Height); pixels > s.MaxPixels {
		return fmt.Errorf("%w: %dx%d is %d pixels, and the limit is %d (--max-pixels)",
			picture.ErrLimit, h.Width, h.Height, pixels, s.MaxPixels)
	}
	return nil
}

// eachPage visits the pages from first to last, and says which of several failed.
func (s *source) eachPage(ctx context.Context, first, last int, visit func(context.Context, int, *page) error) error {
	for index := first; index <= last; index++ {
		pageCtx, release := context.WithCancel(ctx)
		page, err := s.page(pageCtx, index)
		if err == nil {
			err = visit(pageCtx, index, page)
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

// sameShape reports whether two pages can be slices of one stack, which has one
// kind of alpha and one nodata value.
func sameShape(a, b *picture.Header) bool {
	if a.Nodata != nil && b.Nodata != nil && cmp.Compare(*a.Nodata, *b.Nodata) != 0 {
		return false
	}
	return a.Width == b.Width && a.Height == b.Height && a.Alpha == b.Alpha && slices.EqualFunc(a.Channels, b.Channels,
		func(a, b picture.Channel) bool { return a.Name == b.Name && a.Type == b.Type })
}
