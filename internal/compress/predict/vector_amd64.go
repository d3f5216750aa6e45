package predict

import (
	"sync"

	"golang.org/x/sys/cpu"
)

const (
	prefixBytes = 16
	planeBytes  = 32 // that a turn of the split or the join takes
	pickNothing = 0x80
)

// prefixMasks are the byte shuffles of a running sum over one vector: four that
// shift it by 1, 2, 4 and 8 pixels, and one that repeats its last whole pixel.
// They leave alone the bytes after that pixel.
type prefixMasks [5][prefixBytes]byte

var masksByPixelSize = sync.OnceValue(func() *[prefixBytes + 1]prefixMasks {
	var all [prefixBytes + 1]prefixMasks
	for pixel := 1; pixel <= prefixBytes; pixel++ {
		step := prefixBytes / pixel * pixel
		for m := range all[pixel] {
			for i := range prefixBytes {
				from := i - pixel<<m
				if m == len(all[pixel])-1 {
					from = step - pixel + i%pixel
				}
				if from < 0 || i >= step {
					from = pickNothing
				}
				all[pixel][m][i] = byte(from)
			}
		}
	}
	return &all
})

// accumulateVectors sums the start of a row, and returns how many bytes are done.
func accumulateVectors(row []byte, sampleSize, pixelSize int) int {
	if !cpu.X86.HasAVX || pixelSize > prefixBytes || sampleSize > 4 || len(row) < 2*prefixBytes {
		return 0
	}
	step := prefixBytes / pixelSize * pixelSize
	turns, masks := (len(row)-prefixBytes)/step, &masksByPixelSize()[pixelSize][0][0]
	switch sampleSize {
	case 1:
		accumulate8AVX(&row[0], turns, step, masks)
	case 2:
		accumulate16AVX(&row[0], turns, step, masks)
	default:
		accumulate32AVX(&row[0], turns, step, masks)
	}
	return turns * step
}

// splitVectors filters the pairs that follow the first of src, and returns how
// many are done.
func splitVectors(even, odd, src []byte) int {
	last := len(even) - planeBytes
	if !cpu.X86.HasAVX2 || last < 0 {
		return 0
	}
	splitAVX2(&even[0], &odd[0], &src[2], len(even)&^(planeBytes-1))
	splitAVX2(&even[last], &odd[last], &src[2+2*last], planeBytes) // overlaps what is done
	return len(even)
}

// joinVectors is [JoinBytes] in one pass, and reports whether it applies.
func joinVectors(dst, even, odd []byte) bool {
	whole := len(even) &^ (planeBytes - 1)
	if !cpu.X86.HasAVX2 || whole == 0 {
		return false
	}
	// The odd bytes go on from the last even one, which is the sum of its plane.
	var sums [planeBytes]byte
	sumAVX2(&sums[0], &even[0], whole)
	before := [2]byte{128, 128 + 128*byte(len(even)) + sum(sums[:]) + sum(even[whole:])}
	dst = dst[:2*len(even)]
	joinAVX2(&dst[0], &even[0], &odd[0], whole, &before[0])
	for i := whole; i < len(even); i++ {
		dst[2*i], dst[2*i+1] = dst[2*i-2]+even[i]-128, dst[2*i-1]+odd[i]-128
	}
	return true
}

func sum(b []byte) (total byte) {
	for _, v := range b {
		total += v
	}
	return total
}

// paethVectors filters the whole vectors that follow a row's first pixel, and
// returns how many bytes they hold.
func paethVectors(dst, row, above []byte, pixelSize int) int {
	n := (len(row) - pixelSize) &^ (planeBytes - 1)
	if !cpu.X86.HasAVX2 || n == 0 {
		return 0
	}
	paethAVX2(&dst[pixelSize:][:n][0], &row[pixelSize], &row[0], &above[pixelSize:][:n][0], &above[0], n)
	return n
}
