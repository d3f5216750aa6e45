package convert

import (
	"errors"
	"os"
	"testing"

	"github.com/imgconv/imgconv/internal/picture"
	"github.com/imgconv/imgconv/internal/sample"
	"github.com/imgconv/imgconv/internal/tifftest"
)

// saveDNG writes a 2x2 RGGB mosaic with black at 100 and white at 1100. The camera's white is 0.5, 1, 0.25.
func saveDNG(t *testing.T, numbers ...uint16) string {
	t.Helper()
	const photometric, cfaSize, cfaPattern, dngVersion, black, white, asShotNeutral = 262, 33421, 33422, 50706, 50714, 50717, 50728
	page := tifftest.Page{Width: 2, Height: 2, Channels: 1, Size: 2, Format: 1, Pixels: sample.Bytes(numbers), Tags: tifftest.Tags{
		photometric: tifftest.Shorts(32803), cfaSize: tifftest.Shorts(2, 2), cfaPattern: tifftest.Bytes([]byte{0, 1, 1, 2}),
		dngVersion: tifftest.Bytes([]byte{1, 4, 0, 0}), black: tifftest.Shorts(100), white: tifftest.Shorts(1100),
		asShotNeutral: tifftest.Doubles(0.5, 1, 0.25),
	}}
	must(t, os.WriteFile("in.dng", tifftest.File{}.Build(page), 0o666))
	return "in.dng"
}

func TestARawPageIsLevelledBalancedAndClipped(t *testing.T) {
	const noMatrix = "no colour matrix"
	d := newDesk(t)
	in := saveDNG(t, 200, 600, 600, 600)
	d.convert(in, "out.tif", Options{Crop: "1x1+0+0"}, noMatrix)
	d.holds("out.tif", 1e-6, 0.2, 0.5, 1)
	d.convert(in, "out.tif", Options{Crop: "1x1+0+0", Highlights: "keep", Exposure: -1}, noMatrix)
	d.holds("out.tif", 1e-6, 0.1, 0.25, 1)
	d.convert(in, "out.tif", Options{Mosaic: "keep"})
	d.holds("out.tif", 1e-6, 0.1, 0.5, 0.5, 0.5)
	d.convert(in, "out.tif", Options{Mosaic: "split", Values: "keep"})
	d.holds("out.tif", 0, 200, 600, 600, 600)
}

func TestABareMosaicKeepsItsType(t *testing.T) {
	d := newDesk(t)
	in := d.save("in.tif", with(row("Y", sample.U16, 7, 900, 40000, 7), func(h *picture.Header) { h.Width, h.Height = 2, 2 }))
	d.convert(in, "out.tif", Options{Bayer: "gbrg", Crop: "1x1+1+1"})
	d.holds("out.tif", 0, 40000, 7, 900)
	d.convert(in, "out.tif", Options{Bayer: "gbrg", Mosaic: "split"})
	d.holds("out.tif", 0, 40000, 7, 7, 900)
	if _, err := d.c.File(t.Context(), in, "no.tif", Options{Mosaic: "split"}); !errors.Is(err, ErrUsage) {
		t.Errorf("--mosaic with no pattern gives %v", err)
	}
}

func TestExposureScalesLightAndKeepsTheSpace(t *testing.T) {
	d := newDesk(t)
	d.convert(d.save("in.tif", row("Y", sample.U8, 50, 100)), "out.tif", Options{From: "gamma:2", Exposure: 2})
	d.holds("out.tif", 0, 100, 200)
	if _, err := d.c.File(t.Context(), "in.tif", "no.tif", Options{Exposure: 1}); !errors.Is(err, ErrUsage) {
		t.Errorf("integers of no known space give %v", err)
	}
	d.convert(d.save("in.exr", row("Y A", sample.F32, -3, 0.5)), "out.exr", Options{Exposure: 1})
	d.holds("out.exr", 0, -6, 0.5)
}
