package dwa

import (
	"bytes"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/imgconv/imgconv/internal/compress/block"
	"github.com/imgconv/imgconv/internal/sample"
)

// ramps gives each half channel a slope and a height of its own.
func ramps(names string, width, rows int) (halves []uint16, shape block.Shape) {
	shape = block.Shape{Width: width, Rows: rows}
	for name := range strings.FieldsSeq(names) {
		shape.Channels = append(shape.Channels, block.Channel{Name: name, Type: sample.F16, Linear: name == "Y"})
	}
	for y := range rows {
		for c := range shape.Channels {
			for x := range width {
				halves = append(halves, sample.HalfBits(0.1*float64(c+1)+0.003*float64(x+c*y)))
			}
		}
	}
	return halves, shape
}

func roundTrip(t *testing.T, halves []uint16, shape block.Shape) (got []uint16, coded []byte) {
	t.Helper()
	got, coded = make([]uint16, len(halves)), new(Encoder).Append(nil, sample.Bytes(halves), shape, DefaultLevel, 0)
	if err := new(Decoder).Decode(sample.Bytes(got), coded, shape); err != nil {
		t.Fatal(err)
	}
	return got, coded
}

func TestOnlyColoursChangeAndOnlyALittle(t *testing.T) {
	for names, apart := range map[string]bool{"A B G R Y Z": false, "Albedo.B Albedo.G Albedo.R B G R": true, "Z": false, "A": false} {
		for _, size := range [][2]int{{1, 1}, {8, 8}, {37, 11}} {
			want, shape := ramps(names, size[0], size[1])
			got, coded := roundTrip(t, want, shape)
			if JoinsNoLayers(coded) != apart {
				t.Errorf("%s: the colours are apart: %v", names, !apart)
			}
			for i := range want {
				name, tolerance := shape.Channels[i/shape.Width%len(shape.Channels)].Name, 0.02
				if name == "A" || name == "Z" {
					tolerance = 0
				}
				if math.Abs(float64(sample.HalfValue(got[i])-sample.HalfValue(want[i]))) > tolerance {
					t.Fatalf("%s of %v: %#x became %#x", name, size, want[i], got[i])
				}
			}
		}
	}
}

func TestAChunkThatTheTransformWouldRuinIsExact(t *testing.T) {
	for _, half := range []uint16{0x7e00, 0xfc00, 0x7bff} {
		for _, at := range []int{2, 8} {
			want, shape := ramps("B G R", 9, 9)
			want[at] = half
			if got, _ := roundTrip(t, want, shape); !bytes.Equal(sample.Bytes(got), sample.Bytes(want)) {
				t.Errorf("a chunk with %#x at %d changed", half, at)
			}
		}
	}
}

func TestEveryProcessorGivesTheSameSpectra(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 2000 {
		want := forwardGroup{channels: 1 + 2*random.IntN(2)}
		want.setTolerances(float32(math.Pow(10, 7*random.Float64()-3)))
		scale := float32(math.Pow(10, 9*random.Float64()-8))
		for i := range want.samples {
			for place := range blockArea {
				want.samples[i][place] = scale * (random.Float32() - 0.3)
			}
		}
		got := want
		want.transform()
		if transformGroup(&got); got.spectra != want.spectra || got.zeros != want.zeros {
			t.Fatalf("got %x, want %x", got.spectra, want.spectra)
		}
	}
}
