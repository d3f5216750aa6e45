//go:build unix

package shuffle

import (
	"bytes"
	"slices"
	"testing"

	"github.com/imgconv/imgconv/internal/guardtest"
)

// guardedBytes is longer than two of the widest vectors, so that both the loop and the
// tail run.
const guardedBytes = 80

func TestSwapKeepsToItsBuffer(t *testing.T) {
	pages := guardtest.New(t, guardedBytes)
	for size := 2; size <= 8; size *= 2 {
		for n := 0; n <= guardedBytes; n += size {
			src, want := noise(n), noise(n)
			Swap(want, size)
			for place := range pages.Alignments() {
				got := place(src)
				if Swap(got, size); !bytes.Equal(got, want) {
					t.Fatalf("%d bytes in samples of %d: got %x, want %x", n, size, got, want)
				}
			}
		}
	}
}

func TestSplitAndJoinKeepToTheirBuffers(t *testing.T) {
	pages := guardtest.New(t, 4*guardedBytes)
	for size := 1; size <= 8; size *= 2 {
		for count := 2; count <= 4; count++ {
			for n := size; n <= guardedBytes; n += size {
				pixels, blank, planes := noise(n*count), make([]byte, n*count), make([][]byte, count)
				want := slices.Collect(slices.Chunk(slices.Clone(blank), n))
				Split(want, pixels, size)
				for place := range pages.Alignments() {
					for i := range planes {
						planes[i] = place(blank[:n])
					}
					joined := place(blank)
					Split(planes, place(pixels), size)
					if Join(joined, planes, size); !slices.EqualFunc(planes, want, bytes.Equal) || !bytes.Equal(joined, pixels) {
						t.Fatalf("%d planes of %d bytes, in samples of %d, differ", count, n, size)
					}
				}
			}
		}
	}
}
