package dpx

import "golang.org/x/sys/cpu"

// vectorPixels returns how many of n pixels the AVX2 routines can take.
func vectorPixels(n int) int {
	if !cpu.X86.HasAVX2 {
		return 0
	}
	return n &^ 15
}

// splitVectors does the start of [splitWords], and returns how many pixels that was.
func splitVectors(r, g, b []uint16, words []uint32, spare int) int {
	n := vectorPixels(len(words))
	if n > 0 {
		splitAVX2(&r[0], &g[0], &b[0], &words[0], n, spare)
	}
	return n
}

// joinVectors does the start of [joinWords], and returns how many pixels that was.
func joinVectors(r, g, b []uint16, words []uint32) int {
	n := vectorPixels(len(words))
	if n > 0 {
		joinAVX2(&r[0], &g[0], &b[0], &words[0], n)
	}
	return n
}
