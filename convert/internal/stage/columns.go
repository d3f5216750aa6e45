package stage

import (
	"github.com/imgconv/imgconv/internal/chunk"
	"github.com/imgconv/imgconv/internal/picture"
)

// columnsOf lets any decoder give a range of columns. One that cannot skip the others
// decodes whole rows, and shows a part of them.
func columnsOf(decoder picture.Decoder) chunk.ColumnDecoder {
	if skipping, ok := decoder.(chunk.ColumnDecoder); ok {
		return skipping
	}
	return &columnView{input: decoder}
}

type columnView struct {
	input       picture.Decoder
	left, right int // both 0 for whole rows
	planes      []picture.Plane
}

func (v *columnView) SetColumns(left, right int) { v.left, v.right = left, right }

func (v *columnView) Decode(y, rows int) (picture.Band, error) {
	band, err := v.input.Decode(y, rows)
	if err != nil || v.right == 0 {
		return band, err
	}
	v.planes = v.planes[:0]
	for _, p := range band.Planes {
		p.Offset += v.left * p.Step
		v.planes = append(v.planes, p)
	}
	band.Width, band.Planes = v.right-v.left, v.planes
	return band, nil
}
