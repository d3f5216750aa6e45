package huffman

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// handMade holds 7 twenty times and then 9. The lengths of symbols 7 to 10 are
// 1, 0, 2, 2, so the codes are 1 for 7, 00 for 9 and 01 for a repeat.
var handMade = []byte{
	7, 0, 0, 0, 10, 0, 0, 0, 3, 0, 0, 0, 13, 0, 0, 0, 0, 0, 0, 0,
	0b000001_00, 0b0000_0000, 0b10_000010,
	0b1_01_00010, 0b011_00_000,
}

func TestHandMadeStream(t *testing.T) {
	want := append(slices.Repeat([]uint16{7}, 20), 9)
	if got := new(Encoder).Append(nil, want); !bytes.Equal(got, handMade) {
		t.Errorf("encoded %08b, want %08b", got, handMade)
	}
	got := make([]uint16, len(want))
	if err := new(Decoder).Decode(got, handMade); err != nil || !slices.Equal(got, want) {
		t.Errorf("decoded %v, %v", got, err)
	}
}

func TestRoundTrip(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	encoder, decoder := new(Encoder), new(Decoder)
	for name, word := range map[string]func(i int) int{
		"zero":    func(int) int { return 0 },
		"highest": func(int) int { return 0xffff },
		"every":   func(i int) int { return i },
		"runs":    func(i int) int { return i / (1 + i/100) * 263 },
		"skewed":  func(int) int { return int(random.ExpFloat64() * 2) },
		"spread":  func(int) int { return int(random.NormFloat64() * 900) },
	} {
		for _, length := range []int{1, 2, 5, 256, 257, 1000, 200_000} {
			want, got := make([]uint16, length), make([]uint16, length)
			for i := range want {
				want[i] = uint16(word(i))
			}
			err := decoder.Decode(got, encoder.Append([]byte{1}, want)[1:])
			if err != nil || !slices.Equal(got, want) {
				t.Errorf("%d words of %s differ: %v", length, name, err)
			}
		}
	}
}

func TestDamageIsNamed(t *testing.T) {
	for _, damage := range []struct {
		at   int
		to   byte
		want string
	}{
		{0, 11, "no range"},
		{6, 2, "no range"},
		{4, 99, "need more than"},
		{12, 17, "claim 17 bits"},
		{12, 12, "do not hold 21 words"},
		{20, 0b000010_00, "prefix code"},
		{22, 0b10_000001, "prefix code"},
		{22, 0b10_111100, "past the last"},
		{23, 0b01_000000, "begin with a repeat"},
		{23, 0b1_01_10000, "overruns"},
	} {
		src := slices.Clone(handMade)
		src[damage.at] = damage.to
		if err := new(Decoder).Decode(make([]uint16, 21), src); err == nil || !strings.Contains(err.Error(), damage.want) {
			t.Errorf("%+v: got %v", damage, err)
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(handMade, uint16(21))
	f.Add(new(Encoder).Append(nil, patchy(rand.New(rand.NewPCG(3, 4)), 9000)), uint16(9000))
	encoder, decoder := new(Encoder), new(Decoder)
	f.Fuzz(func(t *testing.T, src []byte, length uint16) {
		words, again := make([]uint16, length), make([]uint16, length)
		if length == 0 || decoder.Decode(words, src) != nil {
			return
		}
		if err := decoder.Decode(again, encoder.Append(nil, words)); err != nil || !slices.Equal(again, words) {
			t.Errorf("the words change in a round trip: %v", err)
		}
	})
}
