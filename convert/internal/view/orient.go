// Package view wraps readers so that they present a page differently: upright,
// flipped, or through a window.
package view

import (
	"context"
	"slices"

	"github.com/imgconv/imgconv/internal/buffer"
	"github.com/imgconv/imgconv/internal/picture"
	"github.com/imgconv/imgconv/internal/shuffle"
)

// A Turn is one of the eight symmetries of a rectangle, applied in this order.
type Turn struct {
	Transpose, ReverseRows, ReverseColumns bool
}

// Upright is the turn that a TIFF orientation asks for.
func Upright(orientation int) Turn {
	return Turn{
		Transpose:      orientation > 4,
		ReverseRows:    slices.Contains([]int{3, 4, 7, 8}, orientation),
		ReverseColumns: slices.Contains([]int{2, 3, 6, 7}, orientation),
	}
}

// describe gives the header of a page after the turn.
func (t Turn) describe(source *picture.Header) *picture.Header {
	h := *source
	h.Orientation = 0
	if t.Transpose {
		h.Width, h.Height = h.Height, h.Width
		h.XResolution, h.YResolution = h.YResolution, h.XResolution
		if h.PixelAspect != 0 {
			h.PixelAspect = 1 / h.PixelAspect
		}
	}
	if h.Windows != nil {
		h.Windows = t.turnWindows(*h.Windows)
	}
	if h.Geo != nil {
		h.Geo = t.geo(h.Geo, h.Width, h.Height)
	}
	if len(h.RPC) == picture.RPCSize {
		h.RPC = t.rpc(h.RPC, h.Width, h.Height)
	}
	h.Attributes = slices.DeleteFunc(slices.Clone(h.Attributes), func(a picture.Attribute) bool { return a.Name == picture.PreviewName })
	return &h
}

// Apply presents a page turned. The view is good until ctx is done, which frees
// whatever it holds.
func (t Turn) Apply(ctx context.Context, page picture.Reader) picture.Reader {
	header := t.describe(page.Header())
	if t.Transpose {
		page = newTransposed(ctx, page, transposeBudget)
	} else if t.ReverseRows && page.Access().Sequential {
		page = &spooled{Reader: page, ctx: ctx}
	}
	return &reversed{relabelled{page, header}, t}
}

type reversed struct {
	relabelled
	Turn
}

func (r *reversed) NewDecoder(memory *buffer.Set) picture.Decoder {
	return &reverser{reversed: r, source: r.Reader.NewDecoder(memory), memory: memory}
}

type reverser struct {
	*reversed
	source picture.Decoder
	memory *buffer.Set
	row    []byte
}

func (r *reverser) Decode(y, rows int) (picture.Band, error) {
	if r.ReverseRows {
		y = r.header.Height - y - rows
	}
	band, err := r.source.Decode(y, rows)
	if err != nil {
		return band, err
	}
	if r.ReverseColumns {
		r.mirror(&band)
	}
	if r.ReverseRows {
		band.Start, band.Pitch = band.Start+(rows-1)*band.Pitch, -band.Pitch
	}
	return band, nil
}

func (r *reverser) mirror(band *picture.Band) {
	for y := range band.Rows {
		for c, p := range band.Planes {
			r.row = r.memory.Resize(r.row, band.Width*p.Size)
			shuffle.Stride(r.row, p.Size, band.At(c, 0, y), -p.Step, p.Size, band.Width)
			shuffle.Stride(band.At(c, 0, y), p.Step, r.row, p.Size, p.Size, band.Width)
		}
	}
}
