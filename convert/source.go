package convert

import (
	"fmt"

	"github.com/imgconv/imgconv/codec"
	"github.com/imgconv/imgconv/internal/picture"
	"github.com/imgconv/imgconv/internal/sample"
)

// A source is an opened input.
type source struct {
	*settings
	format *picture.Format
	file   picture.File
}

func (s *settings) open(input picture.Source, name string) (*source, error) {
	options := s.read
	if s.Preset == Unpack && options.Raw.Type == 0 {
		options.Raw.Type = sample.Unit16
	}
	format, err := codec.Identify(input, name, options)
	if err != nil {
		return nil, err
	}
	if format.Open == nil {
		return nil, fmt.Errorf("%w: reading %s files", picture.ErrUnsupported, format.Name)
	}
	file, err := format.Open(input, options)
	return &source{s, format, file}, err
}

// page opens a page as the options present it.
func (s *source) page(index int) (picture.Reader, error) {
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
	return reader, nil
}
