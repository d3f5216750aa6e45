package b44

import (
	"slices"
	"testing"

	"github.com/imgconv/imgconv/internal/compress/block"
	"github.com/imgconv/imgconv/internal/sample"
)

func TestDecode(t *testing.T) {
	// A square from 1.0 with a shift of 1, that rises by 2 down and by 4 across; then a flat -2.
	src := []byte{0xbc, 0x00, 0x06, 0x18, 0x61, 0x8a, 0x28, 0xa2, 0x8a, 0x28, 0xa2, 0x8a, 0x28, 0xa2, 0x3f, 0xff, 0xfc}
	shape := block.Shape{Width: 5, Rows: 2, Channels: []block.Channel{{Type: sample.F16}}}
	want := []uint16{0x3c00, 0x3c04, 0x3c08, 0x3c0c, 0xc000, 0x3c02, 0x3c06, 0x3c0a, 0x3c0e, 0xc000}
	got := make([]uint16, len(want))
	if err := Decode(sample.Bytes(got), src, shape); err != nil || !slices.Equal(got, want) {
		t.Errorf("got %x, %v", got, err)
	}
	shape.Channels[0].Linear = true
	if err := Decode(sample.Bytes(got), src, shape); err != nil || got[0] != 0 || got[1] != 0x27fc || got[4] != 0 {
		t.Errorf("linear: got %x, %v", got, err)
	}
	for _, wrong := range [][]byte{src[:13], src[:16], append(src, 0)} {
		if Decode(sample.Bytes(got), wrong, shape) == nil {
			t.Errorf("%d bytes were accepted", len(wrong))
		}
	}
}
