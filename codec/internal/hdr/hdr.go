// Package hdr reads and writes Radiance pictures. A pixel is three 8-bit mantissas
// and the exponent that they share (RGBE).
package hdr

import (
	"bytes"
	"math"

	"github.com/imgconv/imgconv/internal/kernel"
	"github.com/imgconv/imgconv/internal/picture"
)

const (
	pixelSize = 4
	bias      = 128
	// Rows of these widths are stored as four planes with run lengths.
	leastPlanarWidth, mostPlanarWidth = 8, 0x7fff
	runFlag                           = 128
)

// Sniff recognises the signature.
func Sniff(head []byte) bool {
	return bytes.HasPrefix(head, []byte("#?RADIANCE")) || bytes.HasPrefix(head, []byte("#?RGBE"))
}

// decodePixel reads a mantissa as itself, as most programs do, so that 0 and 1 are exact.
func decodePixel(rgb []float32, rgbe []byte) {
	scale := 0.0
	if rgbe[3] != 0 {
		scale = math.Ldexp(1, int(rgbe[3])-bias-8)
	}
	for c := range picture.RGB {
		rgb[c] = float32(float64(rgbe[c]) * scale)
	}
}

// encodePixel rounds to the nearest, from values that are from 0 to greatest.
func encodePixel(rgb []float32) (rgbe [pixelSize]byte) {
	mantissa, exponent := kernel.Frexp32(max(rgb[0], rgb[1], rgb[2]))
	if mantissa >= 255.5/256 {
		exponent++
	}
	if mantissa == 0 || exponent <= -bias {
		return rgbe
	}
	scale := math.Ldexp(1, 8-int(exponent))
	for c := range picture.RGB {
		rgbe[c] = byte(math.RoundToEven(float64(rgb[c]) * scale))
	}
	rgbe[3] = byte(exponent + bias)
	return rgbe
}

// greatest is the largest value that a pixel holds.
const greatest = 255 * 0x1p119
