package hdr

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/imgconv/imgconv/internal/picture"
	"github.com/imgconv/imgconv/internal/picture/picturetest"
	"github.com/imgconv/imgconv/internal/sample"
)

const head = "#?RADIANCE\n# a comment\nFORMAT=32-bit_rle_rgbe\n\n"

func TestBothPackings(t *testing.T) {
	want := slices.Repeat([]float32{1, 0.5, 0}, 8)
	for _, body := range []string{
		"+Y 1 +X 8\n\x80\x40\x00\x81\x01\x01\x01\x07",
		"+Y 1 +X 8\n\x02\x02\x00\x08\x88\x80\x02\x40\x40\x86\x40\x88\x00\x88\x81",
	} {
		got, err := picturetest.Read(Open, []byte(head+body))
		if err != nil || !slices.Equal(sample.View[float32](got.Pixels), want) || got.Orientation != picture.BottomUp {
			t.Errorf("%q: got %v, %v", body, got, err)
		}
		for size := range len(head + body) {
			if _, err := picturetest.Read(Open, []byte(head + body)[:size]); !errors.Is(err, picture.ErrDamaged) {
				t.Errorf("%q cut at %d: got %v", body, size, err)
			}
		}
	}
}

func TestValuesComeBackWithinHalfAStep(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, width := range []int{1, 7, 8, 700, 40000} {
		want := make([]float32, 3*2*width)
		for i := range want {
			if want[i] = float32(math.Ldexp(random.Float64(), i/3%200-100)); i%2000 > 1000 {
				want[i] = 0.999
			}
		}
		h := picture.Header{Width: width, Height: 2, Channels: picture.NameChannels(sample.F32, 3, picture.RGB, -1)}
		file, err := (&picturetest.Picture{Header: h, Pixels: sample.Bytes(want)}).Write(Create, picture.WriteOptions{})
		if err != nil {
			t.Fatal(err)
		}
		got, err := picturetest.Read(Open, file)
		if err != nil {
			t.Fatal(err)
		}
		for i, x := range sample.View[float32](got.Pixels) {
			if math.Abs(float64(x-want[i])) > float64(slices.Max(want[i/3*3:][:3]))/255.5 {
				t.Fatalf("width %d: sample %d is %v, want %v", width, i, x, want[i])
			}
		}
	}
}
