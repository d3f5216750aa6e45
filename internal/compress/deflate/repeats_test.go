package deflate

import (
	"math/rand/v2"
	"testing"
)

// copiedGrain returns grain that repeats at that distance, but for a byte now and then.
func copiedGrain(r *rand.Rand, n, distance int) []byte {
	b := make([]byte, n)
	for i := range b {
		if b[i] = byte(r.Uint32()); i >= distance && r.IntN(300) > 0 {
			b[i] = b[i-distance]
		}
	}
	return b
}

// The table of findRepeats keeps 16 bits of a position, which count from the block's start.
func TestCopiesAreFoundFarIntoEveryBlock(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for _, distance := range []int{37, 4096, 7001} {
		src := copiedGrain(r, 2*maxBlock+3, distance)
		if size := len(roundTrip(t, new(Encoder), src, defaultLevel, Shape{})); size > len(src)/10 {
			t.Errorf("distance %d: %d bytes of %d", distance, size, len(src))
		}
	}
}

func TestCopiesInTheShortestBlocks(t *testing.T) {
	var e Encoder
	r := rand.New(rand.NewPCG(3, 4))
	for n := range 400 {
		for _, distance := range []int{3, 16, 33} {
			roundTrip(t, &e, copiedGrain(r, n, distance), defaultLevel, Shape{})
		}
	}
}
