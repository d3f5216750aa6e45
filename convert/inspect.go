package convert

import (
	"context"
	"fmt"
	"slices"

	"github.com/imgconv/imgconv/convert/internal/plan"
	"github.com/imgconv/imgconv/internal/kernel"
)

// Info is what a file's header says of its first page, once that is upright.
type Info struct {
	Format        string
	Width, Height int
	Pages         int
	Channels      []Channel
	Alpha         string   // none, straight or premultiplied
	Nodata        *float64 // the stored number that marks a missing sample
	Georeferenced bool
	// Colour is the space that the file states, for people to read, or empty.
	Colour string
	// Storage is the compression and the layout, for people to read.
	Storage string
	// ToHalf is what that preset would do, step by step, for people to read.
	ToHalf []string
}

// Channel is one sample of each pixel.
type Channel struct {
	Name string
	Type string
	Bits int // that the samples use
}

// Inspect reads a file's header. Of the options, those about the input and its
// numbers apply.
func Inspect(ctx context.Context, path string, options Options) (info Info, err error) {
	options.Preset = ToHalf
	s, err := parseOptions(options)
	if err != nil {
		return info, err
	}
	err = s.withSource(ctx, path, func(source *source) (err error) {
		info, err = source.inspect(ctx)
		return err
	})
	return info, about(path, err)
}

// about starts an error, if there is one, with the name of its file.
func about(path string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", path, err)
}

func (s *source) inspect(ctx context.Context) (Info, error) {
	first, _, err := s.pages()
	if err != nil {
		return Info{}, err
	}
	page, err := s.page(ctx, first)
	if err != nil {
		return Info{}, err
	}
	h := page.Header()
	info := Info{
		Format: s.format.Name, Width: h.Width, Height: h.Height, Pages: s.file.Pages(),
		Alpha: h.Alpha.String(), Nodata: h.Nodata, Georeferenced: h.Geo != nil, Storage: h.Storage,
	}
	for _, c := range h.Channels {
		info.Channels = append(info.Channels, Channel{c.Name, c.Type.String(), h.Depth(c.Type)})
	}
	if space, err := plan.Space(h, nil); err != nil {
		info.Colour = err.Error()
	} else if space != nil {
		info.Colour = space.Name
	}
	format, err := s.outputFormat("")
	if err != nil {
		return Info{}, err
	}
	p, err := plan.Conversion(page.Source, format, s.plan)
	if err != nil {
		return Info{}, err
	}
	if info.Pages > 1 {
		info.ToHalf = []string{fmt.Sprintf("takes page %d", first)}
	}
	info.ToHalf = slices.Concat(info.ToHalf, p.Explain(), p.Notes, page.warnings, p.Warnings(new(kernel.Counts)))
	return info, nil
}
