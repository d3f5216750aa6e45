package sample

import (
	"math"
	"strings"
	"testing"

	"github.com/x448/float16"
)

func TestEveryHalf(t *testing.T) {
	for i := range 1 << 16 {
		bits := uint16(i)
		got, want := HalfValue(bits), float16.Frombits(bits).Float32()
		if math.IsNaN(float64(want)) {
			if !float16.Frombits(HalfBits(float64(got))).IsNaN() {
				t.Fatalf("%#04x does not stay a NaN", bits)
			}
		} else if math.Float32bits(got) != math.Float32bits(want) || HalfBits(float64(want)) != bits {
			t.Fatalf("%#04x is %v, and back %#04x; want %v", bits, got, HalfBits(float64(want)), want)
		}
	}
}

func TestEveryTieOfHalves(t *testing.T) {
	for below := range uint16(halfInfinity) {
		next := min(float64(float16.Frombits(below+1).Float32()), 1<<16)
		tie := (float64(float16.Frombits(below).Float32()) + next) / 2
		for x, want := range map[float64]uint16{
			math.Nextafter(tie, 0):    below,
			tie:                       below + below&1,
			math.Nextafter(tie, next): below + 1,
		} {
			if HalfBits(x) != want || HalfBits(-x) != want|halfSign {
				t.Fatalf("±%v gives %#04x and %#04x, want %#04x", x, HalfBits(x), HalfBits(-x), want)
			}
		}
	}
}

func TestTypes(t *testing.T) {
	for name, c := range map[string]struct {
		hi    float64
		bytes string
	}{
		"u8": {255, "\xff"}, "i8": {127, "\x7f"}, "u16": {65535, "\xff\xff"}, "I16": {32767, "\xff\x7f"},
		"u32": {1<<32 - 1, "\xff\xff\xff\xff"}, "i32": {1<<31 - 1, "\xff\xff\xff\x7f"},
		"f16": {65504, "\xff\x7b"}, "f32": {math.MaxFloat32, "\xff\xff\x7f\x7f"},
		"f64": {math.MaxFloat64, "\xff\xff\xff\xff\xff\xff\xef\x7f"}, "unit16": {32768, "\x00\x80"},
	} {
		kind, err := Parse(name)
		if err != nil {
			t.Fatal(err)
		}
		lo, hi := kind.Limits()
		b := make([]byte, kind.Size())
		if kind.Store(b, hi); hi != c.hi || string(b) != c.bytes || kind.Load(b) != hi {
			t.Errorf("%s: the greatest is %v, stored as %x", name, hi, b)
		}
		if kind.Store(b, lo); kind.Load(b) != lo {
			t.Errorf("%s: %v came back as %v", name, lo, kind.Load(b))
		}
		if !kind.Holds(hi) || kind.Holds(0.5) != kind.Float() || kind.Holds(math.NaN()) != kind.Float() {
			t.Errorf("%s is wrong about what it holds", name)
		}
	}
}

func TestParseQuotesAnUnknownName(t *testing.T) {
	if _, err := Parse("u24"); err == nil || !strings.Contains(err.Error(), `"u24"`) {
		t.Errorf("got %v", err)
	}
}
