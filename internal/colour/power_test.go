package colour

import (
	"hash/crc32"
	"math"
	"testing"
	"unsafe"

	"github.com/imgconv/imgconv/internal/sample"
)

func TestPowerIsCloseToTheStandardOne(t *testing.T) {
	for _, g := range []float64{0.1, 1 / 2.4, 1, 1.8, 2.4, 7} {
		for x := 1e-40; x < 1e40; x *= 1.1 {
			if got, want := power(x, g), math.Pow(x, g); !(math.Abs(got/want-1) < 1e-13) {
				t.Fatalf("%v^%v is %v, want %v", x, g, got, want)
			}
		}
		for _, x := range []float64{0, 1, math.Inf(1)} {
			if got := power(x, g); got != x {
				t.Errorf("%v^%v is %v", x, g, got)
			}
		}
	}
}

// The checksums were taken on amd64, where Go fuses no multiply and add.
// They cover the positive half, which the negative half mirrors.
func TestEveryProcessorMakesTheSameSplines(t *testing.T) {
	for encodes, want := range map[bool]uint32{false: 0x77fd4c82, true: 0x30a9e86e} {
		spline := srgbCurve.Spline(encodes)
		if got := crc32.ChecksumIEEE(sample.Bytes(unsafe.Slice(&spline[0][0], 4*len(spline)/2))); got != want {
			t.Errorf("encodes %v: checksum %#x, want %#x", encodes, got, want)
		}
	}
}
