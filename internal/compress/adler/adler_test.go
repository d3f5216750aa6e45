package adler

import (
	"bytes"
	"hash/adler32"
	"math/rand/v2"
	"testing"
)

func TestAgreesWithTheStandardLibrary(t *testing.T) {
	noise := make([]byte, 3*maxRun)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	for _, data := range [][]byte{noise, bytes.Repeat([]byte{0xff}, len(noise))} {
		for n := 0; n <= len(data); n += 1 + n/50 {
			if got, want := Update(Update(Initial, data[:n/3]), data[n/3:n]), adler32.Checksum(data[:n]); got != want {
				t.Fatalf("%d bytes: %08x, want %08x", n, got, want)
			}
		}
	}
}

func BenchmarkUpdate(b *testing.B) {
	data := make([]byte, 256<<10)
	b.SetBytes(int64(len(data)))
	for b.Loop() {
		Update(Initial, data)
	}
}

func TestCombineJoinsTwoChecksums(t *testing.T) {
	b := make([]byte, 3*modulus)
	for i := range b {
		b[i] = byte(i * i >> 3)
	}
	for _, cut := range []int{0, 1, 1000, modulus, 2*modulus + 1, len(b)} {
		got := Combine(adler32.Checksum(b[:cut]), adler32.Checksum(b[cut:]), int64(len(b)-cut))
		if want := adler32.Checksum(b); got != want {
			t.Errorf("cut at %d: got %#x, want %#x", cut, got, want)
		}
	}
}
