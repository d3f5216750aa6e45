package pnm

import (
	"bytes"
	"errors"
	"testing"

	"github.com/imgconv/imgconv/internal/picture"
	"github.com/imgconv/imgconv/internal/picture/picturetest"
)

func TestKinds(t *testing.T) {
	for file, want := range map[string]struct {
		pixels string
		bits   int
		white  float64
	}{
		"P5 2 1 255\n\n ":        {"\n ", 0, 255},
		"P5\r\n2 1\r\n255\r\nab": {"ab", 0, 255},
		"P6\n# a comment\n1 1#another\n4095\n\x01a\x02b\x03c": {"a\x01b\x02c\x03", 12, 4095},
		"P2 2 1 1000 258\n1000":                               {"\x02\x01\xe8\x03", 10, 1000},
		"Pf\n1 1\n-1.0\nabcd":                                 {"abcd", 0, 0},
		"Pf\n1 1\n1.0\nabcd":                                  {"dcba", 0, 0},
	} {
		got, err := picturetest.Read(Open, []byte(file))
		if err != nil {
			t.Fatalf("%q: %v", file, err)
		}
		bottomUp := got.Orientation == picture.BottomUp
		if string(got.Pixels) != want.pixels || got.Bits != want.bits || got.White != want.white || bottomUp != (want.white == 0) {
			t.Errorf("%q: got %q, %+v", file, got.Pixels, got.Header)
		}
	}
}

func TestAScaleOtherThanOneIsAWarning(t *testing.T) {
	for scale, want := range map[string]int{"-1.000": 0, "-0.25": 1} {
		if got, err := picturetest.Read(Open, []byte("Pf 1 1 "+scale+" abcd")); err != nil || len(got.Warnings) != want || string(got.Pixels) != "abcd" {
			t.Errorf("%s: got %+v, %v", scale, got, err)
		}
	}
}

func TestPicturesEndToEndArePages(t *testing.T) {
	file, err := Open(bytes.NewReader([]byte("P5 1 1 255 aP5 2 1 255 bc")), picture.ReadOptions{})
	if err != nil || file.Pages() != 2 {
		t.Fatalf("got %v, %v", file, err)
	}
}

func TestDamage(t *testing.T) {
	for _, file := range []string{"P5 2 2 255 abc", "P5 2 2", "P5 1 1 0 a", "P5 x 1 255 a", "P2 2 1 9 1 10", "P2 2 1 9 1  ", "PF 1 1 0 abcdabcdabcd"} {
		if _, err := picturetest.Read(Open, []byte(file)); !errors.Is(err, picture.ErrDamaged) {
			t.Errorf("%q: got %v", file, err)
		}
	}
}
