package stage

import (
	"slices"

	"github.com/imgconv/imgconv/internal/buffer"
	"github.com/imgconv/imgconv/internal/chunk"
	"github.com/imgconv/imgconv/internal/picture"
	"github.com/imgconv/imgconv/internal/sample"
)

// Mask is the stage that makes nodata of the pixels where a page's mask is 0.
type Mask struct {
	// Types are the channels' types afterwards. An integer with no number to spare
	// becomes a float, in which NaN is free.
	Types []sample.Type
	// Nodata is the number to give the channels that Applies marks.
	Nodata  float64
	Applies []bool
}

// Describe implements [Stage].
func (m Mask) Describe(input *picture.Header) *picture.Header {
	h := *input
	h.Channels = slices.Clone(h.Channels)
	for i := range h.Channels {
		h.Channels[i].Type = m.Types[i]
	}
	return &h
}

func (m Mask) open(chain *Chain, input picture.Reader) (picture.Reader, error) {
	validity, err := chain.page.OpenMask()
	return &maskedReader{derived{input, m.Describe(input.Header())}, m, validity}, err
}

type maskedReader struct {
	derived
	mask     Mask
	validity picture.Reader
}

func (r *maskedReader) Access() picture.Access {
	if r.validity.Access().Sequential {
		return picture.Access{Rows: 1, Sequential: true}
	}
	return r.input.Access()
}

func (r *maskedReader) NewDecoder(memory *buffer.Set) picture.Decoder {
	return &maskDecoder{r.mask, r.input.Header(), columnsOf(r.input.NewDecoder(memory)), columnsOf(r.validity.NewDecoder(memory)), newCanvas(r.header, memory)}
}

type maskDecoder struct {
	mask              Mask
	stored            *picture.Header
	samples, validity chunk.ColumnDecoder
	canvas            canvas
}

func (d *maskDecoder) SetColumns(left, right int) {
	d.samples.SetColumns(left, right)
	d.validity.SetColumns(left, right)
	d.canvas.Width = right - left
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
	for row := range rows {
		for c, to := range d.mask.Types {
			from, in, out, mask := d.stored.Channels[c].Type, src.At(c, 0, row), d.canvas.At(c, 0, row), valid.At(0, 0, row)
			for x := range src.Width {
				number := d.mask.Nodata
				if !d.mask.Applies[c] || mask[x*valid.Planes[0].Step] != 0 {
					number = from.Load(in[x*src.Planes[c].Step:])
				}
				to.Store(out[x*to.Size():], number)
			}
		}
	}
	return d.canvas.Band, nil
}
