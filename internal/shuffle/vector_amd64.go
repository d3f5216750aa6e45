package shuffle

import (
	"bytes"
	"sync"

	"golang.org/x/sys/cpu"
)

const (
	vectorBytes = 32
	halfBytes   = 16 // VPSHUFB picks bytes only within each half of a vector.
	maxPlanes   = 4
	maxSize     = 8
	pickNothing = 0x80
)

// masks holds the VPSHUFB masks for each sample size. It is nil for sizes that do not
// divide a vector.
var masks = sync.OnceValue(func() *[maxSize + 1]*sizeMasks {
	var all [maxSize + 1]*sizeMasks
	for size := 1; size <= maxSize; size *= 2 {
		all[size] = newSizeMasks(size)
	}
	return &all
})

type sizeMasks struct {
	swap [vectorBytes]byte
	// regroup is indexed by direction and number of planes. Each entry has one mask for
	// every pair of an output vector and an input vector.
	regroup [2][maxPlanes + 1][]byte
}

func newSizeMasks(size int) *sizeMasks {
	var m sizeMasks
	for i := range m.swap {
		m.swap[i] = byte(i%halfBytes ^ (size - 1))
	}
	for planes := 2; planes <= maxPlanes; planes++ {
		split := bytes.Repeat([]byte{pickNothing}, planes*planes*vectorBytes)
		join := bytes.Clone(split)
		pick := func(table []byte, to, from int) {
			at := (to/halfBytes*planes+from/halfBytes)*vectorBytes + to%halfBytes
			table[at], table[at+halfBytes] = byte(from%halfBytes), byte(from%halfBytes)
		}
		for interleaved := range planes * halfBytes {
			index := interleaved / size
			planar := index%planes*halfBytes + index/planes*size + interleaved%size
			pick(split, planar, interleaved)
			pick(join, interleaved, planar)
		}
		m.regroup[toPlanes][planes], m.regroup[toPixels][planes] = split, join
	}
	return &m
}

// masksFor returns the masks for samples of that size, or nil if AVX2 is missing or
// cannot help with n bytes of them.
func masksFor(size, n int) *sizeMasks {
	if !cpu.X86.HasAVX2 || size > maxSize || n < vectorBytes {
		return nil
	}
	return masks()[size]
}

// swapVectors swaps the byte order in as many whole vectors as b holds, and returns how
// many bytes it has done.
func swapVectors(b []byte, size int) int {
	m, n := masksFor(size, len(b)), len(b)&^(vectorBytes-1)
	if m == nil || size == 1 {
		return 0
	}
	swapAVX2(&b[0], n, &m.swap[0])
	return n
}

// regroupVectors splits or joins as many whole vectors as the planes hold, and returns
// how many bytes of each plane it has done.
func regroupVectors(way direction, planes [][]byte, pixels []byte, size int) int {
	if len(planes) < 2 || len(planes) > maxPlanes {
		return 0
	}
	n := len(pixels) / len(planes)
	for _, plane := range planes {
		n = min(n, len(plane))
	}
	m := masksFor(size, n)
	if m == nil {
		return 0
	}
	n &^= vectorBytes - 1
	// The calls are direct because a function value would make the caller's planes
	// escape to the heap.
	switch table := &m.regroup[way][len(planes)][0]; {
	case way == toPlanes && len(planes) == 2:
		split2AVX2(&planes[0], &pixels[0], n, table)
	case way == toPlanes && len(planes) == 3:
		split3AVX2(&planes[0], &pixels[0], n, table)
	case way == toPlanes:
		split4AVX2(&planes[0], &pixels[0], n, table)
	case len(planes) == 2:
		join2AVX2(&planes[0], &pixels[0], n, table)
	case len(planes) == 3:
		join3AVX2(&planes[0], &pixels[0], n, table)
	default:
		join4AVX2(&planes[0], &pixels[0], n, table)
	}
	return n
}
