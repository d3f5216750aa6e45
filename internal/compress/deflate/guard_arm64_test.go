//go:build unix

package deflate

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/imgconv/imgconv/internal/guardtest"
	"github.com/imgconv/imgconv/internal/sample"
)

func TestLiteralsMatchGoWithinTheirBuffers(t *testing.T) {
	const most = 70
	pages, random := guardtest.New(t, 4*most), rand.New(rand.NewPCG(1, 2))
	for _, shortest := range []int{1, maxCodeBits} {
		var c code
		for i := range 256 {
			c.lengths[i] = uint8(shortest + random.IntN(maxCodeBits-shortest+1))
			c.bits[i] = uint16(random.IntN(1 << c.lengths[i]))
		}
		coder := literalCoder{&c}
		for n := 1; n <= most; n++ {
			src, room := generate("noise", most)[:n], make([]byte, n*maxCodeBits/8+10)
			for place := range pages.Edges() {
				count := random.Uint64N(8)
				want := bitWriter{buf: slices.Clone(room), pending: 1<<count - 1, count: count}
				got := want
				got.buf = place(room)
				writeLiterals(&want, src, &c)
				if coder.write(&got, place(src)); got.count != want.count || !bytes.Equal(got.finish(), want.finish()) {
					t.Fatalf("%d literals after %d bits differ", n, count)
				}
			}
		}
	}
}

func TestEqualBitsMatchGoWithinTheirBuffers(t *testing.T) {
	const most = 5
	pages, random := guardtest.New(t, 64*most), rand.New(rand.NewPCG(3, 4))
	for words := 1; words <= most; words++ {
		a, want := generate("noise", 64*words), make([]uint64, words)
		b := slices.Clone(a)
		for i := range b {
			b[i] ^= byte(random.IntN(2) << random.IntN(8))
		}
		equalBitsPortable(want, a, b)
		for place := range pages.Edges() {
			got := sample.View[uint64](place(make([]byte, 8*words)))
			if equalBits(got, place(a), place(b)); !slices.Equal(got, want) {
				t.Fatalf("got %x, want %x", got, want)
			}
		}
	}
}
