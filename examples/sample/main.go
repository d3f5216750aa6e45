// Sample writes sample.tif, a small 16-bit picture to try imgconv on.
package main

import (
	"bytes"
	"image"
	"image/color"
	"log"
	"math"
	"os"

	"golang.org/x/image/tiff"
)

const width, height = 640, 360

func main() {
	picture := image.NewRGBA64(image.Rect(0, 0, width, height))
	for y := range height {
		for x := range width {
			// The hue changes from left to right, and the exposure by ten stops from top to bottom.
			level := math.MaxUint16 * math.Exp2(-10*float64(y)/height)
			wave := func(phase float64) uint16 {
				return uint16(level * (0.5 + 0.5*math.Cos(2*math.Pi*(float64(x)/width-phase))))
			}
			picture.SetRGBA64(x, y, color.RGBA64{R: wave(0), G: wave(1. / 3), B: wave(2. / 3), A: math.MaxUint16})
		}
	}
	var file bytes.Buffer
	if err := tiff.Encode(&file, picture, nil); err != nil {
		log.Fatal(err)
	}
	if err := os.WriteFile("sample.tif", file.Bytes(), 0o666); err != nil {
		log.Fatal(err)
	}
}
