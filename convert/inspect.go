package convert

import (
	"context"
	"fmt"

	"github.com/imgconv/imgconv/internal/files"
)

// Info is what a file's header says of its first page.
type Info struct {
	Format        string
	Width, Height int
	Pages         int
	Channels      []Channel
	Alpha         string   // none, straight or premultiplied
	Nodata        *float64 // the stored number that marks a missing sample
	Georeferenced bool
	Storage       string // compression and layout, for people to read
}

// Channel is one sample of each pixel.
type Channel struct {
	Name string
	Type string
	Bits int // that the samples use
}

// Inspect reads a file's header.
func Inspect(ctx context.Context, path string, options Options) (Info, error) {
	info, err := inspect(ctx, path, options)
	if err != nil {
		err = fmt.Errorf("%s: %w", path, err)
	}
	return info, err
}

func inspect(ctx context.Context, path string, options Options) (Info, error) {
	s, err := parseOptions(options)
	if err != nil {
		return Info{}, err
	}
	input, err := files.Open(ctx, path)
	if err != nil {
		return Info{}, err
	}
	defer input.Close()
	source, err := s.open(input, path)
	if err != nil {
		return Info{}, err
	}
	reader, err := source.page(0)
	if err != nil {
		return Info{}, err
	}
	h := reader.Header()
	info := Info{
		Format: source.format.Name, Width: h.Width, Height: h.Height, Pages: source.file.Pages(),
		Alpha: h.Alpha.String(), Nodata: h.Nodata, Georeferenced: h.Geo != nil, Storage: h.Storage,
	}
	for _, c := range h.Channels {
		info.Channels = append(info.Channels, Channel{c.Name, c.Type.String(), h.Depth(c.Type)})
	}
	return info, nil
}
