//go:build unix

package dwa

import (
	"math/rand/v2"
	"testing"
	"unsafe"

	"github.com/imgconv/imgconv/internal/guardtest"
)

func TestVectorsKeepToTheirBlocks(t *testing.T) {
	const size = unsafe.Sizeof(blockGroup{})
	random, pages := rand.New(rand.NewPCG(1, 2)), guardtest.New(t, int(size))
	for range 8 {
		source := randomGroup(random)
		want := source
		invertCurved(&want)
		for place := range pages.Edges() {
			got := (*blockGroup)(unsafe.Pointer(&place(make([]byte, size))[0]))
			*got = source
			if invertCurved(got); got.halves != want.halves || got.spectra != source.spectra || got.flat != source.flat {
				t.Fatalf("%x differs beside a guard page", source.spectra)
			}
		}
	}
}
