package huffman

import (
	"encoding/binary"
	"math/rand/v2"
	"slices"
	"testing"
)

// patchy changes between noise, rare words and runs, so that lanes differ in their rates,
// begin within repeats and run out of room.
func patchy(random *rand.Rand, length int) (words []uint16) {
	spread, longestRun := float64(int(1)<<random.IntN(13)), 1<<random.IntN(16)
	for len(words) < length {
		for range random.IntN(1 << random.IntN(12)) {
			words = append(words, uint16(int(random.NormFloat64()*random.ExpFloat64()*spread)))
		}
		words = append(words, slices.Repeat([]uint16{uint16(random.IntN(9))}, random.IntN(longestRun))...)
	}
	return words[:length]
}

func TestLanesAgreeWithOneReading(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	encoder, decoder := new(Encoder), new(Decoder)
	for round := range 150 {
		words := patchy(random, 1+random.IntN(150_000))
		src, got := encoder.Append(nil, words), make([]uint16, len(words))
		if err := decoder.Decode(got, src); err != nil || !slices.Equal(got, words) {
			t.Fatalf("round %d differs: %v", round, err)
		}
		codes, bits := src[headerSize+binary.LittleEndian.Uint32(src[8:]):], uint64(binary.LittleEndian.Uint32(src[12:]))
		codes[random.IntN(len(codes))] ^= 1 << random.IntN(8)
		want := lane{words: words}
		for fits := true; fits && want.n < len(words) && want.position < bits; {
			fits = decoder.decodeOne(&want, codes)
		}
		valid := want.n == len(words) && want.position == bits
		if err := decoder.Decode(got, src); (err == nil) != valid || valid && !slices.Equal(got, words) {
			t.Fatalf("round %d differs once damaged: %v", round, err)
		}
	}
}

func TestCodesThatNeverFallIntoStep(t *testing.T) {
	// With the repeat symbol, 127 words make codes of 7 bits.
	want, got := make([]uint16, 100_003), make([]uint16, 100_003)
	for i := range want {
		want[i] = uint16(i % 127)
	}
	if err := new(Decoder).Decode(got, new(Encoder).Append(nil, want)); err != nil || !slices.Equal(got, want) {
		t.Errorf("the words differ: %v", err)
	}
}
