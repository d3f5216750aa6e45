package piz

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/imgconv/imgconv/internal/compress/block"
	"github.com/imgconv/imgconv/internal/sample"
)

func mixed(width, rows int) block.Shape {
	return block.Shape{Width: width, Rows: rows, Channels: []block.Channel{{Type: sample.F16}, {Type: sample.F32}, {Type: sample.U32}}}
}

// noise fills a chunk with words below a limit.
func noise(shape block.Shape, limit int) []byte {
	random, words := rand.New(rand.NewPCG(1, 2)), make([]uint16, shape.Bytes()/2)
	for i := range words {
		words[i] = uint16(random.IntN(limit))
	}
	return sample.Bytes(words)
}

func TestWaveletByHand(t *testing.T) {
	words := []uint16{9, 4, 7, 3, 2, 1, 8, 6, 5}
	plane{words: words, width: 3, rows: 3, sampleWords: 1}.forward(&narrow)
	if want := []uint16{4, 3, 4, 4, 4, 6, 7, 2, 5}; !slices.Equal(words, want) {
		t.Errorf("got %v, want %v", words, want)
	}
	if mean, difference := splitWide(1, 40001); mean != 3617 || difference != 58304 {
		t.Errorf("the wide wavelet gives %d and %d", mean, difference)
	}
}

func TestRoundTrip(t *testing.T) {
	encoder, decoder := new(Encoder), new(Decoder)
	for _, size := range [][2]int{{1, 1}, {1, 32}, {40, 1}, {2, 2}, {7, 13}, {64, 64}, {601, 31}} {
		for _, limit := range []int{1, 50, narrowRanks, wordCount} {
			shape := mixed(size[0], size[1])
			want, got := noise(shape, limit), make([]byte, shape.Bytes())
			err := decoder.Decode(got, encoder.Append([]byte{1}, want, shape)[1:], shape)
			if err != nil || !bytes.Equal(got, want) {
				t.Errorf("%v of words below %d differs: %v", size, limit, err)
			}
		}
	}
}

func TestEveryTruncationIsRefused(t *testing.T) {
	shape, decoder := mixed(5, 3), new(Decoder)
	src := new(Encoder).Append(nil, noise(shape, 99), shape)
	for size := range src {
		if decoder.Decode(make([]byte, shape.Bytes()), src[:size], shape) == nil {
			t.Errorf("accepted %d of %d bytes", size, len(src))
		}
	}
}

func TestReuseAllocatesNothing(t *testing.T) {
	shape, encoder, decoder := mixed(33, 32), new(Encoder), new(Decoder)
	chunk := noise(shape, 999)
	var packed []byte
	if count := testing.AllocsPerRun(3, func() {
		packed = encoder.Append(packed[:0], chunk, shape)
		if err := decoder.Decode(chunk, packed, shape); err != nil {
			t.Fatal(err)
		}
	}); count != 0 {
		t.Errorf("%v allocations", count)
	}
}

func FuzzDecode(f *testing.F) {
	encoder, decoder := new(Encoder), new(Decoder)
	f.Add(encoder.Append(nil, noise(mixed(5, 3), 9), mixed(5, 3)), uint8(4), uint8(2))
	f.Fuzz(func(t *testing.T, src []byte, width, rows uint8) {
		shape := mixed(int(width)+1, int(rows)+1)
		chunk, again := make([]byte, shape.Bytes()), make([]byte, shape.Bytes())
		if decoder.Decode(chunk, src, shape) != nil {
			return
		}
		if err := decoder.Decode(again, encoder.Append(nil, chunk, shape), shape); err != nil || !bytes.Equal(again, chunk) {
			t.Errorf("the chunk changes in a round trip: %v", err)
		}
	})
}

func BenchmarkChunk(b *testing.B) {
	shape, encoder, decoder := mixed(2048, 32), new(Encoder), new(Decoder)
	chunk := noise(shape, 200)
	packed := encoder.Append(nil, chunk, shape)
	b.Run("encode", func(b *testing.B) {
		b.SetBytes(int64(len(chunk)))
		for b.Loop() {
			packed = encoder.Append(packed[:0], chunk, shape)
		}
	})
	b.Run("decode", func(b *testing.B) {
		b.SetBytes(int64(len(chunk)))
		for b.Loop() {
			if err := decoder.Decode(chunk, packed, shape); err != nil {
				b.Fatal(err)
			}
		}
	})
}
