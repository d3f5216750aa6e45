// Package predict turns samples into differences from their neighbours, which
// compress better, and back.
package predict

import (
	"github.com/imgconv/imgconv/internal/sample"
	"github.com/imgconv/imgconv/internal/shuffle"
)

type unsigned interface {
	uint8 | uint16 | uint32 | uint64
}

// Accumulate adds to each sample of a row, in place, the one a pixel before it.
// Sums wrap around.
func Accumulate(row []byte, sampleSize, pixelSize int) {
	row = row[max(0, accumulateVectors(row, sampleSize, pixelSize)-pixelSize):]
	switch channels := pixelSize / sampleSize; sampleSize {
	case 1:
		accumulate(row, channels)
	case 2:
		accumulate(sample.View[uint16](row), channels)
	case 4:
		accumulate(sample.View[uint32](row), channels)
	default:
		accumulate(sample.View[uint64](row), channels)
	}
}

func accumulate[T unsigned](row []T, channels int) {
	for i := channels; i < len(row); i++ {
		row[i] += row[i-channels]
	}
}

// Difference is the inverse of [Accumulate], from row into dst.
func Difference(dst, row []byte, sampleSize, pixelSize int) {
	// With the samples' top bits set aside, no borrow crosses to the next in a word.
	var tops uint64
	for bit := 8*sampleSize - 1; bit < 64; bit += 8 * sampleSize {
		tops |= 1 << bit
	}
	subtract := func(a, b uint64) uint64 { return ((a | tops) - b&^tops) ^ (a^^b)&tops }
	copy(dst, row[:pixelSize])
	words := sample.View[uint64](row[pixelSize:])
	before, out := sample.View[uint64](row)[:len(words)], sample.View[uint64](dst[pixelSize:])[:len(words)]
	for i, word := range words {
		out[i] = subtract(word, before[i])
	}
	var a, b [1]uint64
	done := 8 * len(words)
	copy(sample.Bytes(a[:]), row[done+pixelSize:])
	copy(sample.Bytes(b[:]), row[done:])
	a[0] = subtract(a[0], b[0])
	copy(dst[done+pixelSize:len(row)], sample.Bytes(a[:]))
}

// SplitBytes is OpenEXR's filter. It puts the even bytes of a block before the
// odd ones, and replaces each but the first by its difference from the one
// before, plus 128.
//
// It takes the block a part at a time and in order, so that each is filtered
// while it is in the cache. Lengths are even, as whole numbers of samples are.
type SplitBytes struct {
	Block []byte  // gets the result
	pairs int     // that are done
	last  [2]byte // the last of those
}

// Add filters the next part, and reports whether that completes the block.
func (s *SplitBytes) Add(part []byte) (complete bool) {
	half, n := len(s.Block)/2, len(part)/2
	even, odd := s.Block[s.pairs:half][:n], s.Block[half+s.pairs:][:n]
	even[0], odd[0] = part[0]-s.last[0]+128, part[1]-s.last[1]+128
	for i := 1 + splitVectors(even[1:], odd[1:], part); i < n; i++ {
		even[i], odd[i] = part[2*i]-part[2*i-2]+128, part[2*i+1]-part[2*i-1]+128
	}
	s.pairs, s.last = s.pairs+n, [2]byte(part[len(part)-2:])
	if s.pairs == half {
		s.Block[0] -= 128
		s.Block[half] -= s.last[0]
	}
	return s.pairs == half
}

// JoinBytes undoes [SplitBytes] into dst, and may spoil the filtered block.
func JoinBytes(dst, block []byte) {
	even, odd := block[:len(block)/2], block[len(block)/2:]
	if joinVectors(dst, even, odd) {
		return
	}
	// The 128s cancel in pairs, which leaves the top bit of every other sum flipped.
	Accumulate(block, 1, 1)
	const everyOther = 0x8000_8000_8000_8000
	words := sample.View[uint64](block)
	for i := range words {
		words[i] ^= everyOther
	}
	for i := 8*len(words) + 1; i < len(block); i += 2 {
		block[i] ^= 128
	}
	shuffle.Join(dst, [][]byte{even, odd}, 1)
}
