package shuffle

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
)

var sizes = []int{1, 2, 3, 4, 6, 8, 12}

func noise(n int) []byte {
	b := make([]byte, n)
	_, _ = rand.NewChaCha8([32]byte{}).Read(b) // This reader never fails.
	return b
}

func TestSwap(t *testing.T) {
	for _, size := range sizes {
		for n := range 70 {
			got, want := noise(n*size+2), noise(n*size+2)
			for one := range slices.Chunk(want[1:][:n*size], size) {
				slices.Reverse(one)
			}
			if Swap(got[1:][:n*size], size); !bytes.Equal(got, want) {
				t.Fatalf("%d samples of %d bytes: got %x, want %x", n, size, got, want)
			}
		}
	}
}

func TestSplitAndJoin(t *testing.T) {
	for _, size := range sizes {
		for count := 1; count <= 5; count++ {
			for n := range 70 {
				checkSplitAndJoin(t, size, count, n)
			}
		}
	}
}

func checkSplitAndJoin(t *testing.T, size, count, n int) {
	t.Helper()
	pixels := noise(1 + n*count*size)[1:]
	// A spare byte after each plane shows a write beyond it.
	pitch := n*size + 1
	got, want := make([]byte, count*pitch), make([]byte, count*pitch)
	planes := make([][]byte, count)
	for p := range planes {
		planes[p] = got[p*pitch:][:n*size]
		for i := range n {
			copy(want[p*pitch+i*size:], pixels[(i*count+p)*size:][:size])
		}
	}
	if Split(planes, pixels, size); !bytes.Equal(got, want) {
		t.Fatalf("split of %d x %d x %d bytes: got %x, want %x", n, count, size, got, want)
	}
	joined := make([]byte, len(pixels)+1)
	if Join(joined[:len(pixels)], planes, size); !bytes.Equal(joined, append(pixels, 0)) {
		t.Fatalf("join of %d x %d x %d bytes: got %x, want %x", n, count, size, joined, pixels)
	}
}

func TestStride(t *testing.T) {
	for _, c := range []struct {
		dstStep, srcStep, size, n int
		want                      string
	}{
		{1, 3, 1, 3, "adg......"},
		{2, -2, 2, 3, "efcdab..."},
		{-3, 2, 2, 3, "ef.cd.ab."},
		{-4, -4, 4, 2, "abcdefgh."},
		{3, 0, 3, 3, "abcabcabc"},
		{-2, -2, 2, 0, "........."},
	} {
		dst := []byte(".........")
		if Stride(dst, c.dstStep, []byte("abcdefghi"), c.srcStep, c.size, c.n); string(dst) != c.want {
			t.Errorf("%+v: got %s", c, dst)
		}
	}
}

func TestStrideCopiesTheRowsOfATileEitherWayUp(t *testing.T) {
	const size, gap, rows = 100, 7, 9
	tile := noise(rows * size)
	for _, direction := range []int{1, -1} {
		order := slices.Collect(slices.Chunk(tile, size))
		if direction < 0 {
			slices.Reverse(order)
		}
		want := bytes.Join(order, make([]byte, gap)) // with no gap after the last row
		got := make([]byte, len(want))
		if Stride(got, direction*(size+gap), tile, size, size, rows); !bytes.Equal(got, want) {
			t.Errorf("direction %d: got %x, want %x", direction, got, want)
		}
	}
}

func BenchmarkShuffle(b *testing.B) {
	const n = 4096
	run := func(name string, bytes int, f func()) {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(bytes))
			for b.Loop() {
				f()
			}
		})
	}
	for _, size := range []int{2, 4, 8} {
		row := noise(n * size)
		run(fmt.Sprint("swap/", size), len(row), func() { Swap(row, size) })
		for count := 2; count <= 5; count++ {
			pixels := noise(n * count * size)
			planes := slices.Collect(slices.Chunk(noise(len(pixels)), n*size))
			run(fmt.Sprintf("split/%dx%d", count, size), len(pixels), func() { Split(planes, pixels, size) })
			run(fmt.Sprintf("join/%dx%d", count, size), len(pixels), func() { Join(pixels, planes, size) })
		}
	}
}
