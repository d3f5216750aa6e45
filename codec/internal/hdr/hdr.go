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
	// Only rows of these widths can be stored as four run-length coded planes.
	minRLEWidth, maxRLEWidth = 8, 0x7fff
	runFlag                  = 128
)

// Sniff reports whether a file starts with one of Radiance's signatures.
func Sniff(head []byte) bool {
	return bytes.HasPrefix(head, []byte("#?RADIANCE")) || bytes.HasPrefix(head, []byte("#?RGBE"))
}

// decodePixel converts RGBE to floats. Radiance adds 0.5 to each mantissa, but most
// other programs do not, and neither does this, so that 0 and 1 are exact.
func decodePixel(rgb []float32, rgbe []byte) {
	scale := 0.0
	if rgbe[3] != 0 {
		scale = math.Ldexp(1, int(rgbe[3])-bias-8)
	}
	for c := range picture.RGB {
		rgb[c] = float32(float64(rgbe[c]) * scale)
	}
}

// encodePixel returns the nearest RGBE pixel. The values must be from 0 to maxValue.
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

// maxValue is the largest value that a pixel holds.
const maxValue = 255 * 0x1p119
