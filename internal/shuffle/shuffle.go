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

// Stride copies n samples of size bytes, which lie srcStride bytes apart in src and
// dstStride bytes apart in dst. Each slice begins at its lowest address, so a negative
// stride starts at the slice's last sample and works back. A source stride of 0 repeats
// one sample.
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
		for ; n > 0; n, to, from = n-1, to+dstStride, from+srcStride {
			copy(dst[to:to+size], src[from:from+size])
		}
	}
}

// CopyRows copies size bytes from each of that many rows, which start srcPitch bytes
// apart in src and dstPitch bytes apart in dst.
func CopyRows(dst []byte, dstPitch int, src []byte, srcPitch, size, rows int) {
	// A processor foresees the rest of a long row, but not a jump to the next one.
	const rowsAhead, bytesAhead = 4, 1 << 10
	for y := range rows {
		if y+rowsAhead < rows {
			prefetch(&dst[(y+rowsAhead)*dstPitch], min(size, bytesAhead))
		}
		copy(dst[y*dstPitch:][:size], src[y*srcPitch:][:size])
	}
}
