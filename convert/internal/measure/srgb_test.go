package measure

import (
	"math"
	"testing"
)

func TestBucketsGiveTheLevelsOfTheCurve(t *testing.T) {
	values := []float64{math.NaN(), -math.NaN(), math.Inf(1), math.Inf(-1), 0, -1, 1, 1e300, 1e-300}
	for bits := math.Float32bits(0x1p-15); bits < math.Float32bits(2); bits += 127 {
		values = append(values, float64(math.Float32frombits(bits)))
	}
	e, levels := newSRGBEncoder(), make([]tone, len(values))
	e.encode(levels, values, 1)
	for i, x := range values {
		var want tone
		if x > 0 {
			want = tone(e.unrounded(float32(min(x, 1))))
		}
		if levels[i] != want {
			t.Fatalf("%g has level %d, want %d", x, levels[i], want)
		}
	}
}
