// Package shuffle moves samples without changing them: between byte orders, and
// between interleaved pixels and planes.
package shuffle

import "slices"

// Swap reverses the bytes of each sample of that size, in place.
func Swap(b []byte, size int) {
	for ; len(b) >= size; b = b[size:] {
		slices.Reverse(b[:size])
	}
}

// Split deals the samples of the interleaved src out to the planes, which are
// all of one length.
func Split(planes [][]byte, src []byte, size int) {
	for i, plane := range planes {
		Stride(plane, size, src[i*size:], len(planes)*size, size, len(plane)/size)
	}
}

// Join is the inverse of [Split].
func Join(dst []byte, planes [][]byte, size int) {
	for i, plane := range planes {
		Stride(dst[i*size:], len(planes)*size, plane, size, size, len(plane)/size)
	}
}

// Stride copies n samples that lie srcStep bytes apart to dstStep bytes apart.
func Stride(dst []byte, dstStep int, src []byte, srcStep, size, n int) {
	for i := range n {
		copy(dst[i*dstStep:][:size], src[i*srcStep:])
	}
}
