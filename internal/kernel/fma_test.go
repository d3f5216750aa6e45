package kernel

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"
)

func TestFMA32RoundsOnce(t *testing.T) {
	random := rand.New(rand.NewPCG(9, 10))
	draw := func() float32 { return float32(math.Ldexp(random.NormFloat64(), random.IntN(60)-30)) }
	wide := func(x float32) *big.Float { return big.NewFloat(float64(x)).SetPrec(400) }
	trapped := 0
	for range 20000 {
		a, b, c := draw(), draw(), draw()
		// A product of two odd 13-bit numbers is often a tie, which a tiny addend breaks.
		odd := func() float32 { return float32(1<<12 | random.IntN(1<<12) | 1) }
		for _, x := range [][3]float32{{a, b, c}, {a, b, -a * b}, {odd(), odd(), c * 0x1p-60}, {-odd(), odd(), c * 0x1p-60}} {
			sum := wide(x[0])
			want, _ := sum.Add(sum.Mul(sum, wide(x[1])), wide(x[2])).Float32()
			if got := fma32(x[0], x[1], x[2]); got != want {
				t.Fatalf("%x gave %x, want %x", x, got, want)
			}
			if float32(math.FMA(float64(x[0]), float64(x[1]), float64(x[2]))) != want {
				trapped++
			}
		}
	}
	if trapped == 0 {
		t.Error("no case tells rounding once from rounding twice")
	}
}
