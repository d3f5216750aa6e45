package dwa

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/imgconv/imgconv/internal/compress/block"
	"github.com/imgconv/imgconv/internal/compress/huffman"
	"github.com/imgconv/imgconv/internal/compress/predict"
	"github.com/imgconv/imgconv/internal/sample"
)

var testShape = block.Shape{Width: 3, Rows: 1, Channels: []block.Channel{
	{Name: "A", Type: sample.F16},
	{Name: "Y", Type: sample.F32, Linear: true},
	{Name: "id", Type: sample.U32},
	{Name: "left.B", Type: sample.F16},
	{Name: "left.G", Type: sample.F32},
	{Name: "left.R", Type: sample.F16},
}}

const testRules = "A\x00\x08\x01Y\x00\x04\x02R\x00\x14\x01G\x00\x24\x02B\x00\x34\x01"

func zlibOf(tb testing.TB, data []byte) []byte {
	var out bytes.Buffer
	w := zlib.NewWriter(&out)
	if _, err := w.Write(data); err != nil || w.Close() != nil {
		tb.Fatal("deflating failed", err)
	}
	return out.Bytes()
}

// testChunk has luma 1, Cb -0.25 and Cr 0.5, and in Y a 3 plus one cosine.
func testChunk(tb testing.TB, version, acCoding uint64) []byte {
	h := sample.HalfBits
	ac := []uint16{0xff00, 0xff3f, 0xff00, h(8), 0xff00}
	dc := predict.SplitBytes{Block: make([]byte, 8)}
	dc.Add(sample.Bytes([]uint16{h(8), h(-2), h(4), h(24)}))
	acStream := new(huffman.Encoder).Append(nil, ac)
	if acCoding == acDeflate {
		acStream = zlibOf(tb, sample.Bytes(ac))
	}
	streams := [][]byte{
		zlibOf(tb, sample.Bytes([]uint32{7, 8, 1 << 31})), acStream, zlibOf(tb, dc.Block),
		zlibOf(tb, []byte{2, 0, 256 - 3, 0x3c, 0x38, 0x40}),
	}
	size := func(i int) uint64 { return uint64(len(streams[i])) }
	src := sample.Bytes([]uint64{version, 12, size(0), size(1), size(2), size(3), 6, 6, 5, 4, acCoding})
	if version == versionWithRules {
		src = append(binary.LittleEndian.AppendUint16(src, uint16(2+len(testRules))), testRules...)
	}
	return append(src, slices.Concat(streams...)...)
}

func TestEveryScheme(t *testing.T) {
	red, green, blue := math.Exp(2.2*0.5*1.5747), math.Pow(1+0.25*0.1873-0.5*0.4682, 2.2), math.Pow(1-0.25*1.8556, 2.2)
	y := func(x float64) float64 { return 3 + math.Sqrt2*math.Cos((2*x+1)*math.Pi/16) }
	want := [][]float64{{1, 0.5, 2}, {y(0), y(1), y(2)}, {7, 8, 1 << 31}, {blue, blue, blue}, {green, green, green}, {red, red, red}}
	decoder := new(Decoder)
	for _, form := range [][2]uint64{{0, acDeflate}, {1, acHuffman}, {2, acDeflate}, {2, acHuffman}} {
		dst, src := make([]byte, testShape.Bytes()), testChunk(t, form[0], form[1])
		if count := testing.AllocsPerRun(2, func() {
			if err := decoder.Decode(dst, src, testShape); err != nil {
				t.Fatal(form, err)
			}
		}); count != 0 {
			t.Errorf("%v: %v allocations", form, count)
		}
		for i, channel := range testShape.Channels {
			for _, value := range want[i] {
				if got := channel.Type.Load(dst); !(math.Abs(got/value-1) < 0x1p-9) {
					t.Errorf("%v: %s is %v, want %v", form, channel.Name, got, value)
				}
				dst = dst[channel.Type.Size():]
			}
		}
	}
}

func TestInverseDCTFollowsItsDefinition(t *testing.T) {
	basis := func(frequency, x int) float64 {
		if frequency == 0 {
			return math.Sqrt(0.125)
		}
		return math.Cos(float64((2*x+1)*frequency)*math.Pi/16) / 2
	}
	random := rand.New(rand.NewPCG(1, 2))
	var spectrum dctBlock
	for i := range spectrum {
		spectrum[i] = random.Float32() - 0.5
	}
	got := spectrum
	got.invert(0xff)
	for i := range got {
		want := 0.0
		for k, c := range spectrum {
			want += float64(c) * basis(k%8, i%8) * basis(k/8, i/8)
		}
		if math.Abs(float64(got[i])-want) > 1e-5 {
			t.Errorf("sample %d is %v, want %v", i, got[i], want)
		}
	}
	if want := []uint8{0, 1, 8, 16, 9, 2, 3, 10, 17, 24}; !slices.Equal(zigzag[:10], want) || zigzag[62] != 62 {
		t.Errorf("the zigzag is %v", zigzag)
	}
}

func TestDamageIsNamed(t *testing.T) {
	for at, want := range map[int]string{
		8 * fieldVersion:        "version 66",
		8*fieldDeflatedSize + 7: "deflated bytes",
		8*fieldACStream + 7:     "stream claims",
		8 * fieldRunCodeSize:    "run codes",
		8 * fieldRunSize:        "bytes in runs",
		8*fieldACCount + 3:      "AC coefficients",
		8 * fieldDCCount:        "DC coefficients",
		8 * fieldACCoding:       "coding 64",
		headerSize + 1:          "rules claim",
		headerSize + 4:          "unknown flags",
	} {
		src := testChunk(t, 2, acHuffman)
		src[at] ^= 64
		if err := new(Decoder).Decode(make([]byte, testShape.Bytes()), src, testShape); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("byte %d: got %v, want %q", at, err, want)
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(testChunk(f, 1, acDeflate))
	f.Add(testChunk(f, 2, acHuffman))
	decoder := new(Decoder)
	f.Fuzz(func(t *testing.T, src []byte) {
		zeros, ones := make([]byte, testShape.Bytes()), bytes.Repeat([]byte{0xff}, testShape.Bytes())
		if decoder.Decode(zeros, src, testShape) != nil {
			return
		}
		if err := decoder.Decode(ones, src, testShape); err != nil || !bytes.Equal(zeros, ones) {
			t.Errorf("part of the chunk is left unwritten: %v", err)
		}
	})
}
