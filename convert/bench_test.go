package convert

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"github.com/imgconv/imgconv/internal/sample"
)

// BenchmarkFile takes a noisy 4K frame through every stage. Its allocations are
// those of one file, and do not grow with the number of rows.
func BenchmarkFile(b *testing.B) {
	frame, random := make([]uint16, 4096*2160*3), rand.New(rand.NewPCG(1, 2))
	for i := range frame {
		frame[i] = uint16(i%(4096*3)*4 + random.IntN(400))
	}
	dir := b.TempDir()
	input := filepath.Join(dir, "in.raw")
	if err := os.WriteFile(input, sample.Bytes(frame), 0o666); err != nil {
		b.Fatal(err)
	}
	c, err := New(Config{})
	if err != nil {
		b.Fatal(err)
	}
	for name, options := range map[string]Options{
		"zip.exr":     {Preset: ToHalf},
		"acescg.exr":  {Preset: ToHalf, From: "srgb", To: "acescg"},
		"none.exr":    {Preset: ToHalf, Compression: "none"},
		"pack.unit16": {Preset: Pack},
	} {
		options.Raw.Size = "4096x2160x3"
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(2 * len(frame)))
			b.ReportAllocs()
			for b.Loop() {
				if _, err := c.File(b.Context(), input, filepath.Join(dir, name), options); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
