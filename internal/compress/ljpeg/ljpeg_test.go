package ljpeg

import (
	"bytes"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"
)

type shape struct{ width, height, n, precision, predictor, shift, restartRows int }

// encode returns random samples and their frame. Category k has a code of k+1 ones and zeros,
// up to the longest, so that every length is used.
func (s shape) encode(r *rand.Rand) (samples []uint16, out []byte) {
	out = []byte{0xFF, markerSOI}
	segment := func(marker byte, body ...byte) {
		out = append(append(out, 0xFF, marker, 0, byte(len(body)+2)), body...)
	}
	sof, sos := []byte{byte(s.precision), 0, byte(s.height), 0, byte(s.width), byte(s.n)}, []byte{byte(s.n)}
	for c := range byte(s.n) {
		sof, sos = append(sof, c, 0x11, 0), append(sos, c, c<<4)
		dht := append(append([]byte{c}, bytes.Repeat([]byte{1}, 15)...), 2)
		for k := range byte(17) {
			dht = append(dht, (k+c)%17)
		}
		segment(markerDHT, dht...)
	}
	segment(markerSOF3, sof...)
	segment(markerDRI, 0, byte(s.restartRows*s.width))
	segment(markerSOS, append(sos, byte(s.predictor), 0, byte(s.shift))...)
	pending := 1
	put := func(value, count int) {
		for count--; count >= 0; count-- {
			if pending = pending<<1 | value>>count&1; pending > 0xFF {
				if out = append(out, byte(pending)); pending == 0x1FF {
					out = append(out, 0)
				}
				pending = 1
			}
		}
	}
	flush := func(marker int) {
		for pending != 1 {
			put(1, 1)
		}
		out = append(out, 0xFF, byte(marker))
	}
	stride, precision := s.width*s.n, s.precision-s.shift
	at := func(i int) int { return int(samples[i] >> s.shift) }
	for i := range stride * s.height {
		x, y := i%stride, i/stride
		if s.restartRows > 0 {
			if x == 0 && y > 0 && y%s.restartRows == 0 {
				flush(markerRST0 + (y/s.restartRows-1)%8)
			}
			y %= s.restartRows
		}
		samples = append(samples, uint16(r.IntN(1<<precision)>>r.IntN(precision+1)<<s.shift))
		guess := 1 << (precision - 1)
		switch {
		case y > 0 && x >= s.n:
			a, b, c := at(i-s.n), at(i-stride), at(i-stride-s.n)
			guess = []int{a, b, c, a + b - c, a + (b-c)>>1, b + (a-c)>>1, (a + b) / 2}[s.predictor-1]
		case y > 0:
			guess = at(i - stride)
		case x >= s.n:
			guess = at(i - s.n)
		}
		difference := int(int16(at(i) - guess))
		category := bits.Len(uint(max(difference, -difference)))
		if k := (category + 17 - i%s.n) % 17; k < 16 {
			put(-2, k+1)
		} else {
			put(-1, 16)
		}
		put(difference+difference>>20, category%16)
	}
	flush(markerEOI)
	return samples, out
}

func TestEveryCodingRoundTripsAndTruncationIsAnError(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	var d Decoder
	for range 2000 {
		s := shape{1 + r.IntN(20), 1 + r.IntN(20), 1 + r.IntN(4), 2 + r.IntN(15), 1 + r.IntN(7), r.IntN(2), r.IntN(3)}
		want, src := s.encode(r)
		got := make([]uint16, len(want))
		if err := d.Decode(got, src); err != nil || !slices.Equal(got, want) {
			t.Fatalf("%+v: wrong samples, error %v", s, err)
		}
		if cut := r.IntN(len(src) - 2); d.Decode(got, src[:cut]) == nil {
			t.Fatalf("%+v: accepted %d of %d bytes", s, cut, len(src))
		}
		if d.Decode(got[1:], src) == nil {
			t.Fatalf("%+v: accepted a frame of another size", s)
		}
		if d.Decode(got, slices.Insert(src, len(src)-2, 1, 2, 3)) == nil {
			t.Fatalf("%+v: accepted data left over", s)
		}
	}
}

func FuzzDecode(f *testing.F) {
	for n := 1; n <= maxComponents; n++ {
		_, src := shape{12 / n, 4, n, 4 * n, 2*n - 1, n % 2, n / 2}.encode(rand.New(rand.NewPCG(3, 4)))
		f.Add(src)
	}
	f.Fuzz(func(t *testing.T, src []byte) {
		var d Decoder
		first, second := make([]uint16, 48), slices.Repeat([]uint16{7}, 48)
		if d.Decode(first, src) == nil && (d.Decode(second, src) != nil || !slices.Equal(first, second)) {
			t.Fatal("the result depends on what the buffers held")
		}
	})
}
