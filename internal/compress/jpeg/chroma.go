package jpeg

import (
	"image"
	"image/color"
)

// chromaSpacing gives the pixels across and down that share a chroma sample.
var chromaSpacing = map[image.YCbCrSubsampleRatio]image.Point{
	image.YCbCrSubsampleRatio444: {1, 1}, image.YCbCrSubsampleRatio422: {2, 1},
	image.YCbCrSubsampleRatio420: {2, 2}, image.YCbCrSubsampleRatio440: {1, 2},
	image.YCbCrSubsampleRatio411: {4, 1}, image.YCbCrSubsampleRatio410: {4, 2},
}

// chromaNeighbours gives the two chroma samples nearest to a pixel, which are blended 3 to 1.
func chromaNeighbours(at, spacing, size int) (near, far int) {
	if spacing != 2 {
		return at / spacing, at / spacing
	}
	return at / 2, min(max(at/2+at%2*2-1, 0), (size-1)/2)
}

// joinComponents interleaves a row. Halved chroma is interpolated, as libjpeg does.
func joinComponents(row []byte, m *image.YCbCr, y int, toRGB bool) {
	spacing := chromaSpacing[m.SubsampleRatio]
	nearRow, farRow := chromaNeighbours(y, spacing.Y, m.Rect.Dy())
	nearRow, farRow = nearRow*m.CStride, farRow*m.CStride
	for x, luma := range m.Y[y*m.YStride:][:len(row)/3] {
		near, far := chromaNeighbours(x, spacing.X, m.Rect.Dx())
		blend := func(c []byte) byte {
			return byte((9*int(c[nearRow+near]) + 3*(int(c[nearRow+far])+int(c[farRow+near])) + int(c[farRow+far]) + 8) >> 4)
		}
		a, b, c := luma, blend(m.Cb), blend(m.Cr)
		if toRGB {
			a, b, c = color.YCbCrToRGB(a, b, c)
		}
		row[3*x], row[3*x+1], row[3*x+2] = a, b, c
	}
}
