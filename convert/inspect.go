package convert

import (
	"context"

	"github.com/imgconv/imgconv/convert/internal/analysis"
	"github.com/imgconv/imgconv/convert/internal/source"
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
func Inspect(ctx context.Context, path string, options Options) (Info, error) {
	options.Preset = ToHalf
	request, err := options.parse()
	if err != nil {
		return Info{}, err
	}
	found, err := analysis.Inspect(ctx, request, path)
	if err != nil {
		return Info{}, source.WithPath(path, err)
	}
	h := found.Header
	info := Info{
		Format: found.Format, Width: h.Width, Height: h.Height, Pages: found.Pages, Colour: found.Colour, ToHalf: found.ToHalf,
		Alpha: h.Alpha.String(), Nodata: h.Nodata, Georeferenced: h.Geo != nil, Storage: h.Storage,
	}
	for _, c := range h.Channels {
		info.Channels = append(info.Channels, Channel{c.Name, c.Type.String(), h.Depth(c.Type)})
	}
	return info, nil
}
