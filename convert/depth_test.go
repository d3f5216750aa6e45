package convert_test

import (
	"slices"
	"testing"

	"github.com/imgconv/imgconv/codec"
	"github.com/imgconv/imgconv/convert"
	"github.com/imgconv/imgconv/internal/picture/picturetest"
	"github.com/imgconv/imgconv/internal/sample"
)

func TestDPXDepths(t *testing.T) {
	ten := streamed(t, []byte("P2 3 1 65535 0 32800 65535\n"), convert.Options{Format: "dpx", Depth: "10"})
	for _, c := range []struct {
		format, depth string
		want          []uint16
	}{
		{"dpx", "", []uint16{0, 512, 1023}},
		{"dpx", "12", []uint16{0, 2050, 4095}},
		{"tiff", "", []uint16{0, 32800, 65535}},
		{"png", "", []uint16{0, 32800, 65535}},
	} {
		got, err := picturetest.Read(codec.Lookup(c.format).Open, streamed(t, ten, convert.Options{Format: c.format, Depth: c.depth}))
		noError(t, err)
		if codes := sample.View[uint16](got.Pixels); !slices.Equal(codes, c.want) {
			t.Errorf("%s of depth %q has %v, want %v", c.format, c.depth, codes, c.want)
		}
	}
}
