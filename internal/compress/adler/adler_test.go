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
