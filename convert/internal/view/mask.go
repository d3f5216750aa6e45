package view

import (
	"slices"

	"github.com/imgconv/imgconv/convert/internal/plan"
	"github.com/imgconv/imgconv/internal/buffer"
	"github.com/imgconv/imgconv/internal/picture"
)

// Masked presents a page with nodata wherever its mask, of the same size, is 0.
func Masked(page, mask picture.Reader, how *plan.Mask) picture.Reader {
	h := *page.Header()
	h.Channels = slices.Clone(h.Channels)
	for i := range h.Channels {
		h.Channels[i].Type = how.Types[i]
	}
	return &masked{page, mask, &h, how}
}

type masked struct {
	page, mask picture.Reader
	header     *picture.Header
	how        *plan.Mask
}

func (m *masked) Header() *picture.Header { return m.header }

func (m *masked) Access() picture.Access {
	if m.mask.Access().Sequential {
		return picture.Access{Rows: 1, Sequential: true}
	}
	return m.page.Access()
}

func (m *masked) NewDecoder(memory *buffer.Set) picture.Decoder {
	return &maskDecoder{m, m.page.NewDecoder(memory), m.mask.NewDecoder(memory), newCanvas(m.header, memory)}
}

type maskDecoder struct {
	*masked
	samples, validity picture.Decoder
	canvas            canvas
}

func (d *maskDecoder) Decode(y, rows int) (picture.Band, error) {
	src, err := d.samples.Decode(y, rows)
	if err != nil {
		return src, err
	}
	valid, err := d.validity.Decode(y, rows)
	if err != nil {
		return src, err
	}
	d.canvas.Resize(rows)
	stored := d.page.Header()
	for row := range rows {
		for c, to := range d.how.Types {
			from, in, out, mask := stored.Channels[c].Type, src.At(c, 0, row), d.canvas.At(c, 0, row), valid.At(0, 0, row)
			for x := range src.Width {
				number := d.how.Nodata
				if !d.how.Applies[c] || mask[x*valid.Planes[0].Step] != 0 {
					number = from.Load(in[x*src.Planes[c].Step:])
				}
				to.Store(out[x*to.Size():], number)
			}
		}
	}
	return d.canvas.Band, nil
}
