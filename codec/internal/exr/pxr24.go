package exr

import (
	"github.com/imgconv/imgconv/codec/internal/exr/block"
	"github.com/imgconv/imgconv/internal/buffer"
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

// newUnPXR24 reads deflated differences between neighbours. Each row of each
// channel is split into planes of bytes, the most significant first.
func newUnPXR24(memory *buffer.Set) decompressor {
	var inflated []byte
	return func(dst, src []byte, shape block.Shape) error {
		pixel := 0
		for _, c := range shape.Channels {
			pixel += keptBytes(c.Type)
		}
		inflated = memory.Resize(inflated, pixel*shape.Width*shape.Rows)
		if err := inflateExactly(inflated, src); err != nil {
			return err
		}
		clear(dst)
		for planes := inflated; len(planes) > 0; {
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
		return nil
	}
}
