package convert

import (
	"os"
	"testing"

	"github.com/imgconv/imgconv/internal/sample"
)

func TestFitMeasuresWhatALUTGives(t *testing.T) {
	d := newDesk(t)
	must(t, os.WriteFile("bright.cube", []byte("LUT_1D_SIZE 2\n0 0 0\n1048576 1048576 1048576\n"), 0o666))
	d.convert(d.save("in.tif", row("R G B", sample.F32, 0.5, 0.5, 0.5)), "out.exr", Options{Preset: ToHalf, Fit: true, LUT: "bright.cube"})
	d.holds("out.exr", 0, 1<<15, 1<<15, 1<<15)
}

func TestFitMeasuresChannelsThatTheFormatReorders(t *testing.T) {
	d := newDesk(t)
	d.convert(d.save("in.tif", row("R G B", sample.F32, 16, 16, 1<<19)), "argb.exr", Options{Channels: []string{"A=1", "R", "G", "B"}})
	d.convert("argb.exr", "out.ktx2", Options{Type: "f16", Fit: true})
	d.holds("out.ktx2", 0, 1, 1, 1<<15, 1)
}
