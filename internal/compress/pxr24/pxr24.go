// Package pxr24 decodes OpenEXR's PXR24 compression, once its zlib stream is inflated.
// Each row of each channel holds the differences between neighbours, split into
// planes of bytes with the most significant first.
package pxr24

import (
	"github.com/imgconv/imgconv/internal/compress/block"
	"github.com/imgconv/imgconv/internal/compress/predict"
	"github.com/imgconv/imgconv/internal/sample"
)

// keptBytes is how much of a sample PXR24 stores: a float loses its low byte.
func keptBytes(t sample.Type) int {
	if t == sample.F32 {
		return 3
	}
	return t.Size()
}

// InflatedSize is the size of what the zlib stream of a block decodes to.
func InflatedSize(shape block.Shape) int {
	pixel := 0
	for _, c := range shape.Channels {
		pixel += keptBytes(c.Type)
	}
	return pixel * shape.Width * shape.Rows
}

// Restore fills dst, a block of that shape, from the inflated planes.
func Restore(dst, planes []byte, shape block.Shape) {
	clear(dst)
	for len(planes) > 0 {
		for _, c := range shape.Channels {
			size := c.Type.Size()
			row := dst[:size*shape.Width]
			for place := size - 1; place >= size-keptBytes(c.Type); place-- {
				for x, b := range planes[:shape.Width] {
					row[x*size+place] = b
				}
				planes = planes[shape.Width:]
			}
			predict.Accumulate(row, size, size)
			dst = dst[len(row):]
		}
	}
}
