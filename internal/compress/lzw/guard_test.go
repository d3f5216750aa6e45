//go:build unix

package lzw

import (
	"bytes"
	"testing"

	"github.com/imgconv/imgconv/internal/guardtest"
	"github.com/imgconv/imgconv/internal/tifftest"
)

func TestDecodeKeepsToItsBuffers(t *testing.T) {
	const size = 9000
	var d Decoder
	pages := guardtest.New(t, 2*size)
	for _, levels := range []int{2, 5, 16, 256} {
		plain := noise(size, levels)
		stream := tifftest.CompressLZW(plain)
		for cut := range 80 {
			for place := range pages.Edges() {
				got := place(make([]byte, size-cut))
				if err := d.Decode(got, place(stream)); err != nil || !bytes.HasPrefix(plain, got) {
					t.Fatalf("%d levels, into %d bytes too few, differ: %v", levels, cut, err)
				}
				if err := d.Decode(place(make([]byte, size)), place(stream[:len(stream)-cut-4])); err == nil {
					t.Fatalf("%d levels decode without their last %d bytes", levels, cut+4)
				}
			}
		}
	}
}
