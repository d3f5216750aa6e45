package measure

import (
	"math"

	"github.com/imgconv/imgconv/internal/buffer"
	"github.com/imgconv/imgconv/internal/colour"
	"github.com/imgconv/imgconv/internal/picture"
)

// rgb is a colour in 8-bit sRGB.
type rgb [3]uint8

// A Painter gives the colour of pixel i, from its channels' values.
type Painter func(values [][]float64, i int) rgb

// Writer paints into out, which takes interleaved R, G and B of 8 bits.
func (paint Painter) Writer(h *picture.Header, out picture.Writer, memory *buffer.Set) picture.Writer {
	encoder, y := out.NewEncoder(memory), 0
	var unfilled []byte // the rest of the encoder's band, whose height is out's to choose
	return reduction[[]byte]{h, func(r *floatBand) ([]byte, error) {
		pixels := make([]byte, len(rgb{})*len(r.values[0]))
		for i := range r.values[0] {
			*(*rgb)(pixels[len(rgb{})*i:]) = paint(r.values, i)
		}
		return pixels, nil
	}, func(pixels []byte) error {
		for len(pixels) > 0 {
			if len(unfilled) == 0 {
				band := encoder.Band(0, y, min(out.Rows(), h.Height-y))
				unfilled, y = band.At(0, 0, 0)[:band.Rows*band.Pitch], y+band.Rows
			}
			n := copy(unfilled, pixels)
			if unfilled, pixels = unfilled[n:], pixels[n:]; len(unfilled) > 0 {
				break
			}
			if err := encoder.Encode(); err != nil {
				return err
			}
			if err := encoder.Flush(); err != nil {
				return err
			}
		}
		return nil
	}}
}

// A ramp is colours at even steps from 0 to 1.
type ramp []rgb

func (r ramp) at(x float64) (mixed rgb) {
	x = min(max(x, 0), 1) * float64(len(r)-1)
	i := min(int(x), len(r)-2)
	for c := range mixed {
		mixed[c] = uint8(float64(r[i][c]) + (x-float64(i))*(float64(r[i+1][c])-float64(r[i][c])) + 0.5)
	}
	return mixed
}

// The colours of marks, and of samples that have no value.
var (
	markNaN   = rgb{255, 0, 255}
	markAbove = rgb{255, 0, 0}
	markBelow = rgb{0, 80, 255}
	noData    = rgb{0, 30, 50}
)

// A Display says how a preview shows values.
type Display struct {
	Channels []int   // to show: one, three, or the four of CMYK
	Gain     float64 // multiplies every value
	Mark     bool    // whether to paint NaN and clipped values in colours of their own
}

// mark returns the mark of a value that is shown from 0 to 1, if it gets one.
func (l Display) mark(x float64) (mark rgb, ok bool) {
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
func (l Display) Light() Painter {
	encode := colour.Named("srgb").Curves[0].Spline(true)
	return func(values [][]float64, i int) (shown rgb) {
		for c := range shown {
			x := values[l.Channels[c%len(l.Channels)]][i] * l.Gain
			if mark, ok := l.mark(x); ok {
				return mark
			}
			if x > 0 {
				shown[c] = uint8(255*encode.At(float32(min(x, 1))) + 0.5)
			}
		}
		return shown
	}
}

// Inks shows CMYK as if its inks were ideal.
func (l Display) Inks() Painter {
	return func(values [][]float64, i int) (shown rgb) {
		for c := range shown {
			if x := (1 - values[l.Channels[c]][i]) * (1 - values[l.Channels[3]][i]) * l.Gain; x > 0 {
				shown[c] = uint8(255*min(x, 1) + 0.5)
			}
		}
		return shown
	}
}

// Diverges reports whether an extent reaches about as far below 0 as above.
func (e Extent) Diverges() bool { return e.Min < 0 && -e.Min < 4*e.Max && e.Max < -4*e.Min }

// Data shows an extent from black to white, or one that diverges from blue to orange.
func (l Display) Data(extent Extent) Painter {
	colours, origin, zero, span := ramp{{0, 0, 0}, {255, 255, 255}}, extent.Min, 0.0, extent.Max-extent.Min
	if len(l.Channels) == 1 && extent.Diverges() {
		colours = ramp{{20, 50, 130}, {110, 165, 215}, {245, 245, 240}, {240, 160, 80}, {140, 50, 10}}
		origin, zero, span = 0, 0.5, 2*max(extent.Max, -extent.Min)
	} else if span == 0 {
		zero, span = 0.5, 1
	}
	return func(values [][]float64, i int) (shown rgb) {
		for c := range shown {
			x := zero + (values[l.Channels[c%len(l.Channels)]][i]-origin)/span*l.Gain
			if mark, ok := l.mark(x); ok {
				return mark
			} else if math.IsNaN(x) {
				return noData
			}
			shown[c] = colours.at(x)[c]
		}
		return shown
	}
}
