//go:build unix

package huffman

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/imgconv/imgconv/internal/guardtest"
	"github.com/imgconv/imgconv/internal/sample"
)

func TestAssemblyMatchesPlainCodeWithinItsBuffers(t *testing.T) {
	const most = 60_000
	random, pages := rand.New(rand.NewPCG(1, 2)), guardtest.New(t, 8*most)
	encoder, decoder, fastest := new(Encoder), new(Decoder), writeFours
	for round := range 100 {
		words := patchy(random, 1+random.IntN(most>>(round%2*10)))
		writeFours = (*Encoder).writeFours
		want := encoder.Append(nil, words)
		writeFours = fastest
		for place := range pages.Edges() {
			if got := encoder.Append(nil, sample.View[uint16](place(sample.Bytes(words)))); !bytes.Equal(got, want) {
				t.Fatalf("round %d is encoded differently", round)
			}
			got := sample.View[uint16](place(make([]byte, 2*len(words))))
			if err := decoder.Decode(got, place(want)); err != nil || !slices.Equal(got, words) {
				t.Fatalf("round %d differs: %v", round, err)
			}
			if decoder.Decode(sample.View[uint16](place(make([]byte, len(words)/16*2))), place(want)) == nil {
				t.Fatalf("round %d fits a sixteenth of its room", round)
			}
		}
	}
}
