package stage

import (
	"image"

	"github.com/imgconv/imgconv/internal/buffer"
	"github.com/imgconv/imgconv/internal/picture"
	"github.com/imgconv/imgconv/internal/shuffle"
)

// A canvas is a band that a stage owns and fills. Each of its rows is planar.
type canvas struct{ picture.Canvas }

func newCanvas(h *picture.Header, memory *buffer.Set) canvas {
	return canvas{picture.NewCanvas(h, picture.Planar(h, h.Width), memory)}
}

// paste copies some of the columns of src, to start at a point.
func (c *canvas) paste(src picture.Band, left, columns int, at image.Point) {
	for row := range src.Rows {
		for i, p := range src.Planes {
			shuffle.Stride(c.At(i, at.X, at.Y+row), p.Size, src.At(i, left, row), p.Step, p.Size, columns)
		}
	}
}
