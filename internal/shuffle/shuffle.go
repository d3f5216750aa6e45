// Package shuffle moves samples without changing them: between byte orders, between
// interleaved pixels and planes, and from tiles into rows.
package shuffle

import (
	"math/bits"
	"slices"

	"github.com/imgconv/imgconv/internal/sample"
)

// Swap reverses the bytes of each sample of that size, in place.
func Swap(b []byte, size int) {
	b = b[swapVectors(b, size):]
	switch size {
	case 1:
	case 2:
		swapEach(b, bits.ReverseBytes16)
	case 4:
		swapEach(b, bits.ReverseBytes32)
	case 8:
		swapEach(b, bits.ReverseBytes64)
	default:
		for ; len(b) >= size; b = b[size:] {
			slices.Reverse(b[:size])
		}
	}
}

func swapEach[T sample.Number](b []byte, reverse func(T) T) {
	samples := sample.View[T](b)
	for i, v := range samples {
		samples[i] = reverse(v)
	}
}

// Split deinterleaves the samples of src, each of size bytes, into the planes. The
// planes must be equally long.
func Split(planes [][]byte, src []byte, size int) {
	done := regroupVectors(toPlanes, planes, src, size)
	for i, plane := range planes {
		if n := (len(plane) - done) / size; n > 0 {
			Stride(plane[done:], size, src[done*len(planes)+i*size:], len(planes)*size, size, n)
		}
	}
}

// Join is the inverse of [Split].
func Join(dst []byte, planes [][]byte, size int) {
	done := regroupVectors(toPixels, planes, dst, size)
	for i, plane := range planes {
		if n := (len(plane) - done) / size; n > 0 {
			Stride(dst[done*len(planes)+i*size:], len(planes)*size, plane[done:], size, size, n)
		}
	}
}

type direction int

const (
	toPlanes direction = iota
	toPixels
)

// Stride copies n items of size bytes, such as samples or the rows of a tile, which lie
// srcStride bytes apart in src and dstStride bytes apart in dst. Each slice begins at its
// lowest address, so a negative stride starts at the slice's last item and works back.
// A source stride of 0 repeats one item.
func Stride(dst []byte, dstStride int, src []byte, srcStride, size, n int) {
	if dstStride == size && srcStride == size {
		copy(dst[:n*size], src[:n*size])
		return
	}
	to, from := max(0, -dstStride*(n-1)), max(0, -srcStride*(n-1))
	// A constant length makes each copy one load and one store.
	switch size {
	case 1:
		for ; n > 0; n, to, from = n-1, to+dstStride, from+srcStride {
			dst[to] = src[from]
		}
	case 2:
		for ; n > 0; n, to, from = n-1, to+dstStride, from+srcStride {
			*(*[2]byte)(dst[to : to+2]) = [2]byte(src[from : from+2])
		}
	case 4:
		for ; n > 0; n, to, from = n-1, to+dstStride, from+srcStride {
			*(*[4]byte)(dst[to : to+4]) = [4]byte(src[from : from+4])
		}
	case 8:
		for ; n > 0; n, to, from = n-1, to+dstStride, from+srcStride {
			*(*[8]byte)(dst[to : to+8]) = [8]byte(src[from : from+8])
		}
	default:
		// A processor prefetches small items and the rest of a long one by itself, but does
		// not foresee the jump from one row of a tile to the next.
		const cacheLineBytes, itemsAhead, bytesAhead = 64, 4, 1 << 10
		for ; n > 0; n, to, from = n-1, to+dstStride, from+srcStride {
			if size >= cacheLineBytes && n > itemsAhead {
				prefetch(&dst[to+itemsAhead*dstStride], min(size, bytesAhead))
			}
			copy(dst[to:to+size], src[from:from+size])
		}
	}
}
