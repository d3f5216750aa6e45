package inflate

import (
	"bytes"
	"compress/zlib"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
)

type example struct{ stream, decoded []byte }

func examples(size int) map[string]example {
	all := map[string]example{
		"only an end code": {dynamicBlock(map[int]uint8{endOfBlock: 1}, nil).main(endOfBlock).stream(nil), nil},
		"fixed codes":      {fixedBlock().main('a', 200, 258).distance(1).main(endOfBlock).stream([]byte("a\xc8a\xc8a\xc8")), []byte("a\xc8a\xc8a\xc8")},
		"one distance":     {oneDistance().distance(0).main(endOfBlock).stream([]byte("aaaa")), []byte("aaaa")},
	}
	for _, level := range []int{zlib.HuffmanOnly, zlib.NoCompression, 1, 6} {
		for name, parts := range map[string][][]byte{
			"nothing": nil, "zeros": {make([]byte, size)}, "repeats": {repeats(size)},
			"smooth": {picture(size, 3)}, "noisy": {picture(size, 300)},
			"parts": {[]byte("abcabcabc"), picture(size/2, 30), []byte("xyzxyzxyz"), repeats(size / 2)},
		} {
			all[fmt.Sprint(name, " at level ", level)] = example{compress(level, parts...), slices.Concat(parts...)}
		}
	}
	return all
}

func oneDistance() *script {
	return dynamicBlock(map[int]uint8{'a': 1, endOfBlock: 2, 257: 2}, map[int]uint8{0: 1}).main('a', 257)
}

// withEachLoop runs check with this processor's loop and with the portable one.
func withEachLoop(check func()) {
	native := fastLoop
	defer func() { fastLoop = native }()
	check()
	fastLoop = portableLoop
	check()
}

// decodeFenced decodes into size bytes, and fails if their neighbours change.
func decodeFenced(t *testing.T, d *Decoder, size int, stream []byte) ([]byte, int, error) {
	t.Helper()
	fence := bytes.Repeat([]byte{0xa5}, 2*outputMargin)
	all := slices.Concat(fence, make([]byte, size), fence)
	dst := all[len(fence):][:size:size]
	n, err := d.Decode(dst, slices.Clip(stream))
	if !bytes.HasPrefix(all, fence) || !bytes.HasSuffix(all, fence) {
		t.Fatalf("wrote outside %d bytes", size)
	}
	return dst[:min(n, size)], n, err
}

// pieces reads at most size bytes at a time.
type pieces struct {
	io.Reader
	size int
}

func (p pieces) Read(b []byte) (int, error) { return p.Reader.Read(b[:min(len(b), p.size)]) }

func TestSoundStreams(t *testing.T) {
	all := examples(2*windowBytes + 1)
	for _, shortest := range []int{0, 257} {
		stream, decoded := longCodes(shortest)
		all[fmt.Sprint("long codes after ", shortest)] = example{stream, decoded}
	}
	var d Decoder
	withEachLoop(func() {
		for name, e := range all {
			whole := len(e.decoded)
			for _, size := range []int{whole, whole + 1000, max(0, whole-1), whole / 3, 0} {
				got, n, err := decodeFenced(t, &d, size, e.stream)
				if err != nil || n != whole || !bytes.Equal(got, e.decoded[:min(size, whole)]) {
					t.Errorf("%s into %d bytes: got %d of %d, %v", name, size, n, whole, err)
				}
			}
			for _, size := range []int{7, 4099, 1 << 20} {
				d.Reset(pieces{bytes.NewReader(e.stream), size})
				if got, err := io.ReadAll(pieces{&d, size}); err != nil || !bytes.Equal(got, e.decoded) {
					t.Errorf("%s in pieces of %d: got %d of %d, %v", name, size, len(got), whole, err)
				}
			}
		}
	})
}

func TestErrorsNameTheCause(t *testing.T) {
	repeatCodes := func() *script { return dynamicHeader(257, 1, 4).put(1, 3).put(0, 3).put(1, 3).put(0, 3) }
	for cause, stream := range map[string][]byte{
		"0x7802 is not a zlib header":      {0x78, 2},
		"preset dictionary":                {0x78, 0x20},
		"reserved type 3":                  new(script).put(7, 3).stream(nil),
		"both 5 and 6":                     new(script).put(1, 8).put(5, 16).put(^6, 16).stream(nil),
		"287 literal":                      dynamicHeader(287, 1, 4).stream(nil),
		"31 distance":                      dynamicHeader(257, 31, 4).stream(nil),
		"code length code that":            dynamicHeader(257, 1, 4).stream(nil),
		"repeats a code length":            repeatCodes().put(0, 1).stream(nil),
		"276 code lengths for 258":         repeatCodes().put(0xffff, 16).stream(nil),
		"fill 24576/32768":                 dynamicBlock(map[int]uint8{0: 1, 1: 2}, nil).stream(nil),
		"fill 49152/32768":                 dynamicBlock(nil, map[int]uint8{0: 1, 1: 1, 2: 1}).stream(nil),
		"fill 8192/32768":                  dynamicBlock(map[int]uint8{endOfBlock: 2}, nil).stream(nil),
		"literal code that":                dynamicBlock(map[int]uint8{endOfBlock: 1}, nil).put(1, 1).stream(nil),
		"distance code that":               oneDistance().put(1, 1).stream(nil),
		"reserved length code 286":         fixedBlock().main(286).stream(nil),
		"reserved distance code 30":        fixedBlock().main(0, 257).distance(30).stream(nil),
		"2 bytes back, after only 1":       fixedBlock().main(0, 257).distance(1).stream(nil),
		"3 bytes back, after only 1":       oneFarMatch(),
		"checksum is 0x00000001, but the ": fixedBlock().main(0, endOfBlock).stream(nil),
	} {
		// The padding lets the fast loops meet the fault.
		stream = append(stream, make([]byte, 2*minFusedInput)...)
		withEachLoop(func() {
			if _, _, err := decodeFenced(t, new(Decoder), 1000, stream); err == nil || !strings.Contains(err.Error(), cause) {
				t.Errorf("got %v, want %q", err, cause)
			}
		})
	}
}

func oneFarMatch() []byte {
	return dynamicBlock(map[int]uint8{'a': 2, endOfBlock: 2, 257: 1}, map[int]uint8{2: 1}).main('a', 257).distance(2).stream(nil)
}

func TestEveryTruncationIsReported(t *testing.T) {
	var d Decoder
	for name, e := range examples(600) {
		for n := range e.stream {
			if _, _, err := decodeFenced(t, &d, 1000, e.stream[:n]); !errors.Is(err, io.ErrUnexpectedEOF) {
				t.Fatalf("%d bytes of %s: got %v", n, name, err)
			}
		}
	}
}

func TestReadPassesOnTheErrorOfItsSource(t *testing.T) {
	var d Decoder
	d.Reset(io.MultiReader(bytes.NewReader(compress(6, picture(20000, 300))[:9000]), iotest.ErrReader(io.ErrClosedPipe)))
	if _, err := io.ReadAll(&d); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("got %v", err)
	}
}

func TestReuseAllocatesNothing(t *testing.T) {
	var d Decoder
	stream, dst := compress(6, repeats(100000)), make([]byte, 50000)
	if n := testing.AllocsPerRun(3, func() { _, _ = d.Decode(dst, stream) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func agreeWithZlib(t *testing.T, d *Decoder, stream []byte, size int) {
	t.Helper()
	if len(stream) > 1 && stream[1]&0x20 != 0 {
		return // compress/zlib accepts a preset dictionary that is empty
	}
	var want []byte
	r, verdict := zlib.NewReader(bytes.NewReader(stream))
	if verdict == nil {
		want, verdict = io.ReadAll(r)
	}
	withEachLoop(func() {
		got, n, err := decodeFenced(t, d, size, stream)
		if (err == nil) != (verdict == nil) || err == nil && (n != len(want) || !bytes.HasPrefix(want, got)) {
			t.Fatalf("Decode: %d bytes, %v; want %d, %v", n, err, len(want), verdict)
		}
		// Even a damaged stream must give the right bytes as far as it goes.
		d.Reset(bytes.NewReader(stream))
		got, err = io.ReadAll(d)
		common := min(len(got), len(want))
		if (err == nil) != (verdict == nil) || err == nil && len(got) != len(want) || !bytes.Equal(got[:common], want[:common]) {
			t.Fatalf("Read: %d bytes, %v; want %d, %v", len(got), err, len(want), verdict)
		}
	})
}

func TestChangedBitsAgreeWithZlib(t *testing.T) {
	var d Decoder
	for _, e := range examples(6000) {
		random := rand.New(rand.NewPCG(7, 8))
		for range 100 {
			stream := slices.Clone(e.stream)
			stream[random.IntN(1+random.IntN(len(stream)))] ^= 1 << random.IntN(8)
			agreeWithZlib(t, &d, stream, random.IntN(9000))
		}
	}
}

func FuzzDecode(f *testing.F) {
	for _, e := range examples(4000) {
		f.Add(e.stream, uint16(len(e.decoded)))
	}
	var d Decoder
	f.Fuzz(func(t *testing.T, stream []byte, size uint16) { agreeWithZlib(t, &d, stream, int(size)) })
}

func BenchmarkDecode(b *testing.B) {
	const size = 1 << 20
	for name, decoded := range map[string][]byte{
		"noisy": picture(size, 300), "smooth": picture(size, 3), "repeats": repeats(size), "row": picture(4096, 30),
	} {
		b.Run(name, func(b *testing.B) {
			var d Decoder
			stream := compress(6, decoded)
			b.SetBytes(int64(len(decoded)))
			for b.Loop() {
				if _, err := d.Decode(decoded, stream); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
