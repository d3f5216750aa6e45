package predict

import (
	"bytes"
	"math/rand/v2"
	"testing"
)

func noise(n int) []byte {
	b := make([]byte, n)
	_, _ = rand.NewChaCha8([32]byte{byte(n)}).Read(b)
	return b
}

func TestAccumulateAndDifference(t *testing.T) {
	for size := 1; size <= 8; size *= 2 {
		for channels := 1; channels <= 6; channels++ {
			for width := range 70 {
				pixel := size * channels
				got := noise(width * pixel)
				want, carry := bytes.Clone(got), 0
				for i := pixel; i < len(want); i++ { // long addition, byte by byte
					if i%size == 0 {
						carry = 0
					}
					carry += int(want[i]) + int(want[i-pixel])
					want[i], carry = byte(carry), carry>>8
				}
				if Accumulate(got, size, pixel); !bytes.Equal(got, want) {
					t.Fatalf("%d pixels of %d samples of %d bytes differ", width, channels, size)
				}
				if width > 0 {
					if Difference(got, want, size, pixel); !bytes.Equal(got, noise(len(got))) {
						t.Fatalf("%d pixels of %d samples of %d bytes do not come back", width, channels, size)
					}
				}
			}
		}
	}
}

func TestSplitBytes(t *testing.T) {
	for n := 2; n < 300; n += 2 {
		src, got, want := noise(n), make([]byte, n), make([]byte, n)
		for i, b := range src {
			want[i%2*n/2+i/2] = b
		}
		for i := n - 1; i > 0; i-- {
			want[i] += 128 - want[i-1]
		}
		filter, cut := SplitBytes{Block: got}, n/6*2
		if cut > 0 && filter.Add(src[:cut]) || !filter.Add(src[cut:]) || !bytes.Equal(got, want) {
			t.Fatalf("%d bytes differ", n)
		}
		if JoinBytes(got, want); !bytes.Equal(got, src) {
			t.Fatalf("%d bytes do not come back", n)
		}
	}
}

func BenchmarkAccumulateRGB16(b *testing.B) {
	row := noise(4096 * 6)
	b.SetBytes(int64(len(row)))
	for b.Loop() {
		Accumulate(row, 2, 6)
	}
}

func BenchmarkSplitBytes(b *testing.B) {
	src, dst := noise(384<<10), make([]byte, 384<<10)
	b.SetBytes(int64(len(src)))
	for b.Loop() {
		(&SplitBytes{Block: dst}).Add(src)
	}
}

func BenchmarkJoinBytes(b *testing.B) {
	block, dst := noise(384<<10), make([]byte, 384<<10)
	b.SetBytes(int64(len(block)))
	for b.Loop() {
		JoinBytes(dst, block)
	}
}
