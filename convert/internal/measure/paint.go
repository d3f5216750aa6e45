package measure

import (
	"math"
)

// rgb is a colour in 8-bit sRGB.
type rgb [3]uint8

// A Painter sets the interleaved R, G and B of a band's pixels.
type Painter func(dst []byte, b *laneBand)

// byPixel returns the painter that asks for the colour of each pixel i in turn.
func byPixel(colourOf func(values [][]float64, i int) rgb) Painter {
	return func(dst []byte, b *laneBand) {
		values := b.widen()
		for i := range b.pixels {
			*(*rgb)(dst[len(rgb{})*i:]) = colourOf(values, i)
		}
	}
}

// A ramp is colours at even steps from 0 to 1.
type ramp []rgb

func (r ramp) at(x float64) rgb { return rgb{r.level(x, 0), r.level(x, 1), r.level(x, 2)} }

// level is one component of the colour at x.
func (r ramp) level(x float64, c int) uint8 {
	x = float64(min(max(x, 0), 1) * float64(len(r)-1))
	i := min(int(x), len(r)-2)
	return uint8(float64(r[i][c]) + float64((x-float64(i))*(float64(r[i+1][c])-float64(r[i][c]))) + 0.5)
}

// A Display says how a preview shows values.
type Display struct {
	Channels []int   // to show: one, three, or the four of CMYK
	Gain     float64 // multiplies every value
	Mark     bool    // whether to paint NaN and clipped values in colours of their own
}

// mark returns the mark of a value that is shown from 0 to 1, if it gets one.
func (l Display) mark(x float64) (mark tone, ok bool) {
	const slack = 1e-4 // for the rounding of a change of primaries
	switch {
	case math.IsNaN(x):
		return markNaN, l.Mark
	case x > 1+slack:
		return markAbove, l.Mark
	}
	return markBelow, l.Mark && x < -slack
}

// Light shows linear light, with the primaries of sRGB.
func (l Display) Light() ToneMap {
	srgb := newSRGBEncoder()
	return l.toneMap(func(dst []tone, values []float64, _ int) {
		if srgb.encode(dst, values, l.Gain); !l.Mark {
			return
		}
		for i, value := range values {
			if mark, ok := l.mark(value * l.Gain); ok {
				dst[i] = mark
			}
		}
	})
}

// Inks shows CMYK as if its inks were ideal.
func (l Display) Inks() Painter {
	return byPixel(func(values [][]float64, i int) (shown rgb) {
		for c := range shown {
			if x := (1 - values[l.Channels[c]][i]) * (1 - values[l.Channels[3]][i]) * l.Gain; x > 0 {
				shown[c] = uint8(float64(255*min(x, 1)) + 0.5)
			}
		}
		return shown
	})
}

// Diverges reports whether an extent reaches about as far below 0 as above.
func (e Extent) Diverges() bool { return e.Min < 0 && -e.Min < 4*e.Max && e.Max < -4*e.Min }

// Data shows an extent from black to white, or one that diverges from blue to orange.
func (l Display) Data(extent Extent) ToneMap {
	colours, origin, zero, span := ramp{{0, 0, 0}, {255, 255, 255}}, extent.Min, 0.0, extent.Max-extent.Min
	if len(l.Channels) == 1 && extent.Diverges() {
		colours = ramp{{20, 50, 130}, {110, 165, 215}, {245, 245, 240}, {240, 160, 80}, {140, 50, 10}}
		origin, zero, span = 0, 0.5, 2*max(extent.Max, -extent.Min)
	} else if span == 0 {
		zero, span = 0.5, 1
	}
	return l.toneMap(func(dst []tone, values []float64, component int) {
		for i, value := range values {
			x := zero + float64((value-origin)/span*l.Gain)
			if mark, ok := l.mark(x); ok {
				dst[i] = mark
			} else if math.IsNaN(x) {
				dst[i] = markNoData
			} else {
				dst[i] = tone(colours.level(x, component))
			}
		}
	})
}
