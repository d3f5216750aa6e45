//go:build unix

package dwa

import (
	"math/rand/v2"
	"testing"
	"unsafe"

	"github.com/imgconv/imgconv/internal/guardtest"
)

func TestVectorsKeepToTheirBlocks(t *testing.T) {
	const size = unsafe.Sizeof(inverseGroup{})
	random, pages := rand.New(rand.NewPCG(1, 2)), guardtest.New(t, int(size))
	for range 8 {
		source := randomGroup(random)
		want := source
		invertCurved(&want)
		for place := range pages.Edges() {
			got := (*inverseGroup)(unsafe.Pointer(&place(make([]byte, size))[0]))
			*got = source
			if invertCurved(got); got.halves != want.halves || got.spectra != source.spectra || got.flat != source.flat {
				t.Fatalf("%x differs beside a guard page", source.spectra)
			}
		}
	}
}

func TestForwardVectorsKeepToTheirBlocks(t *testing.T) {
	const size = unsafe.Sizeof(forwardGroup{})
	source := forwardGroup{samples: [colourChannels]dctBlock{{1, 2}, {9: 3}, {63: 4}}, channels: colourChannels}
	source.setTolerances(DefaultLevel)
	want := source
	transformGroup(&want)
	for place := range guardtest.New(t, int(size)).Edges() {
		got := (*forwardGroup)(unsafe.Pointer(&place(make([]byte, size))[0]))
		*got = source
		if transformGroup(got); *got != want || got.tolerances != source.tolerances {
			t.Fatal("the spectra differ beside a guard page")
		}
	}
}
