package codec_test

import (
	"bytes"
	"errors"
	"os"
	"slices"
	"testing"

	"github.com/imgconv/imgconv/codec"
	"github.com/imgconv/imgconv/internal/picture"
	"github.com/imgconv/imgconv/internal/picture/picturetest"
	"github.com/imgconv/imgconv/internal/sample"
)

// A golden file is never rewritten: it stands for what users have stored.
func golden(t *testing.T, name string) []byte {
	t.Helper()
	data, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestUnit16Version1(t *testing.T) {
	got, err := picturetest.Read(codec.Lookup("unit16").Open, golden(t, "v1.unit16"))
	if err != nil {
		t.Fatal(err)
	}
	want := []uint16{0, 1, 2, 5000, 10000, 15000, 16384, 32767, 32768}
	if codes := sample.View[uint16](got.Pixels); !slices.Equal(codes, want) {
		t.Errorf("codes %v, want %v", codes, want)
	}
	if got.Width != 3 || got.Height != 1 || !slices.Equal(got.Names(), picture.RGB) {
		t.Errorf("header %+v", got.Header)
	}
}

func TestUnit16NoticesAnyFlippedBit(t *testing.T) {
	whole := golden(t, "v1.unit16")
	for i := range whole {
		data := bytes.Clone(whole)
		data[i] ^= 1 << (i % 8)
		_, err := picturetest.Read(codec.Lookup("unit16").Open, data)
		if !errors.Is(err, picture.ErrDamaged) && !errors.Is(err, picture.ErrUnsupported) {
			t.Errorf("byte %d: got %v", i, err)
		}
	}
}
