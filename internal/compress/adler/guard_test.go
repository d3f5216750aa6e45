//go:build unix

package adler

import (
	"hash/adler32"
	"math/rand/v2"
	"testing"

	"github.com/imgconv/imgconv/internal/guardtest"
)

func TestUpdateKeepsToItsBuffer(t *testing.T) {
	data := make([]byte, 3*vector+1)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	pages := guardtest.New(t, len(data))
	for n := range len(data) + 1 {
		want := adler32.Checksum(data[:n])
		for place := range pages.Alignments() {
			if got := Update(Initial, place(data[:n])); got != want {
				t.Fatalf("%d bytes: %08x, want %08x", n, got, want)
			}
		}
	}
}
