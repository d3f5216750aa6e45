package view

import (
	"context"
	"slices"
	"sync"

	"github.com/imgconv/imgconv/internal/buffer"
	"github.com/imgconv/imgconv/internal/picture"
	"github.com/imgconv/imgconv/internal/shuffle"
)

// transposed holds the whole page, since each of its rows crosses all of the
// source's. It takes memory as the source delivers, not on the header's word.
type transposed struct {
	ctx    context.Context
	source picture.Reader
	load   sync.Once
	strips []picture.Band
	err    error
}

func (t *transposed) Header() *picture.Header {
	return Turn{Transpose: true}.describe(t.source.Header())
}
func (t *transposed) Access() picture.Access { return picture.Access{Rows: 1} }

func (t *transposed) NewDecoder(memory *buffer.Set) picture.Decoder {
	return &transposer{t, newCanvas(t.Header(), memory)}
}

func (t *transposed) hold() {
	t.err = eachStrip(t.ctx, t.source, func(strip picture.Band) error {
		strip.Data = slices.Clone(strip.Data)
		t.strips = append(t.strips, strip)
		return nil
	})
}

type transposer struct {
	*transposed
	canvas
}

func (t *transposer) Decode(y, rows int) (picture.Band, error) {
	if t.load.Do(t.hold); t.err != nil {
		return picture.Band{}, t.err
	}
	t.Resize(rows)
	x := 0
	for _, strip := range t.strips {
		for c, p := range strip.Planes {
			for row := range rows {
				shuffle.Stride(t.At(c, x, row), p.Size, strip.At(c, y+row, 0), strip.Pitch, p.Size, strip.Rows)
			}
		}
		x += strip.Rows
	}
	return t.Band, nil
}
