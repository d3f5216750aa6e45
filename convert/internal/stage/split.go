package stage

import (
	"github.com/imgconv/imgconv/internal/buffer"
	"github.com/imgconv/imgconv/internal/picture"
	"github.com/imgconv/imgconv/internal/shuffle"
)

// Split is the stage that makes a pixel of each 2x2 square of a mosaic. An odd last row or column is left out.
type Split struct{ Mosaic picture.Bayer }

// Describe implements [Stage].
func (Split) Describe(input *picture.Header) *picture.Header {
	h := *input
	h.Width, h.Height, h.Windows = h.Width/2, h.Height/2, nil
	h.XResolution, h.YResolution = h.XResolution/2, h.YResolution/2
	if h.Geo != nil {
		origin := 0.0
		if pixelIsPoint(h.Geo) {
			origin = 0.5
		}
		h.Geo = moveGeo(h.Geo, placement{{2, 0, origin}, {0, 2, origin}}, placement{{0.5, 0, -origin / 2}, {0, 0.5, -origin / 2}})
	}
	h.RPC, h.Channels = nil, picture.NameChannels(h.Channels[0].Type, len(picture.SplitMosaic), picture.SplitMosaic, -1)
	return &h
}

//nolint:unparam // other stages can fail to open
func (s Split) open(_ *Chain, input picture.Reader) (picture.Reader, error) {
	return &splitReader{derived{input, s.Describe(input.Header())}, s}, nil
}

type splitReader struct {
	derived
	split Split
}

func (r *splitReader) NewDecoder(memory *buffer.Set) picture.Decoder {
	return &splitter{r.split, r.input.NewDecoder(memory), newCanvas(r.header, memory)}
}

type splitter struct {
	Split
	input  picture.Decoder
	canvas canvas
}

func (s *splitter) Decode(y, rows int) (picture.Band, error) {
	src, err := s.input.Decode(2*y, 2*rows)
	if err != nil {
		return src, err
	}
	s.canvas.Resize(rows)
	red, plane := s.Mosaic.Red(), src.Planes[0]
	for row := range rows {
		for c := range s.canvas.Planes {
			across, down := red.X^(c&1), red.Y^(c>>1) // the channel's place in the square
			shuffle.Stride(s.canvas.At(c, 0, row), plane.Size, src.At(0, across, 2*row+down), 2*plane.Step, plane.Size, s.canvas.Width)
		}
	}
	return s.canvas.Band, nil
}
