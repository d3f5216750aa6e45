package tiff

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/jpeg"
	"math"
	"math/bits"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"github.com/ulikunitz/xz"

	"github.com/imgconv/imgconv/internal/buffer"
	"github.com/imgconv/imgconv/internal/fuzztest"
	"github.com/imgconv/imgconv/internal/picture"
	"github.com/imgconv/imgconv/internal/sample"
	"github.com/imgconv/imgconv/internal/tifftest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestEveryDepth(t *testing.T) {
	for depth := 1; depth <= 32; depth++ {
		for i := range 8 {
			format := int64(1 + i&1)
			kind := wholeType(format, int64(depth))
			p := fixture(19, 9, 1+i%3, kind.Size())
			p.Format, p.Planar, p.BlockHeight, p.TileWidth = int(format), i == 5, 4, i/6*16
			p.Compression = []int{tifftest.None, tifftest.LZW}[i/4]
			if depth != kind.Bits() {
				p.Depth = depth
				if i == 2 || i == 4 {
					p.Predictor = 2
				}
			}
			for s := range slices.Chunk(p.Pixels, p.Size) {
				kind.Store(s, float64(int64(kind.Load(s))>>(kind.Bits()-depth)))
			}
			checkPixels(t, tifftest.File{BigEndian: i&2 != 0}, p, false, 3, 9)
			if h := mustOpen(t, bytes.NewReader(tifftest.File{}.Build(p)), 0).Header(); h.Bits != p.Depth || h.Channels[0].Type != kind {
				t.Fatalf("%d bits: got %+v", depth, h)
			}
		}
	}
}

func TestFloat24(t *testing.T) {
	want := sample.Bytes([]float32{1, -2.5, 0x1p-78, float32(math.Inf(1))})
	for _, predictor := range []int{1, 3} {
		checkPages(t, tifftest.File{BigEndian: true}.Build(tifftest.Page{
			Width: 4, Height: 1, Channels: 1, Size: 4, Format: 3, Depth: 24, Compression: tifftest.LZW, Predictor: predictor,
			Pixels: sample.Bytes([]uint32{0x3f0000, 0xc04000, 1, 0x7f0000}),
		}), want)
	}
}

func compressXZ(block []byte) []byte {
	var out bytes.Buffer
	w := must(xz.WriterConfig{DictCap: 1 << 16}.NewWriter(&out))
	must(w.Write(block))
	return must(&out, w.Close()).Bytes()
}

func compressZstd(block []byte) []byte {
	var out bytes.Buffer
	w := must(zstd.NewWriter(&out, zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(1<<22)))
	must(w.Write(block))
	return must(&out, w.Close()).Bytes()
}

func TestZstdAndLZMA(t *testing.T) {
	for code, compress := range map[int]func([]byte) []byte{34925: compressXZ, 50000: compressZstd} {
		tiled, large := fixture(20, 21, 3, 2), fixture(600, 450, 1, 4)
		tiled.TileWidth, tiled.BlockHeight = 16, 16
		for i, p := range []tifftest.Page{tiled, large} {
			p.Compression, p.Compress, p.Predictor = code, compress, 2
			checkPixels(t, tifftest.File{}, p, i == 1, 7)
		}
	}
}

func TestXZCheckIsVerified(t *testing.T) {
	for _, kind := range []byte{xz.CRC32, xz.CRC64, xz.SHA256} {
		for width := 5; width < 9; width++ { // for each amount of padding
			p := fixture(width, 1, 1, 1)
			var out bytes.Buffer
			w := must(xz.WriterConfig{DictCap: 1 << 12, CheckSum: kind}.NewWriter(&out))
			must(w.Write(p.Pixels))
			block := must(&out, w.Close()).Bytes()
			p.Compression, p.Compress = 34925, func([]byte) []byte { return block }
			checkPages(t, tifftest.File{}.Build(p), p.Pixels)
			const indexAndFooter = 8 + 12
			block[len(block)-indexAndFooter-1] ^= 1
			if _, err := readAll(mustOpen(t, bytes.NewReader(tifftest.File{}.Build(p)), 0), 1, 1); !errors.Is(err, picture.ErrDamaged) {
				t.Errorf("check %d: got %v", kind, err)
			}
		}
	}
}

func TestXZOfSeveralBlocks(t *testing.T) {
	for _, config := range []xz.WriterConfig{{NoCheckSum: true}, {CheckSum: xz.CRC64}} {
		p := fixture(25, 4, 1, 1)
		config.DictCap, config.BlockSize = 1<<12, 33
		var out bytes.Buffer
		w := must(config.NewWriter(&out))
		must(w.Write(p.Pixels))
		stream := must(&out, w.Close()).Bytes()
		p.Compression, p.Compress = 34925, func([]byte) []byte { return stream }
		checkPages(t, tifftest.File{}.Build(p), p.Pixels)
		p.Tags = tifftest.Tags{256: tifftest.Longs(26)}
		fuzztest.Damaged(t, Open, tifftest.File{}.Build(p))
	}
}

// bitString packs zeros and ones, and pads them to a byte at each bar.
func bitString(text string) (out []byte) {
	for part := range strings.SplitSeq(strings.ReplaceAll(text, " ", ""), "|") {
		b := make([]byte, ceilDiv(len(part), 8))
		for i := range len(part) {
			b[i/8] |= part[i] & 1 << (7 - i%8)
		}
		out = append(out, b...)
	}
	return out
}

func faxFixture(compression int) tifftest.Page {
	const eol, first, second = "000000000001", "0111 10", "1000 11" // 2 white and 3 black; 3 and 2
	text := map[int]string{
		2: first + "|" + second,
		3: "0000" + eol + first + "000000" + eol + second,
		4: "001" + first + "001" + second + eol + eol,
	}[compression]
	p := fixture(5, 2, 1, 1)
	p.Depth, p.Compression, p.Tags = 1, compression, tifftest.Tags{262: nil}
	p.Compress = func([]byte) []byte { return bitString(text) }
	return p
}

func TestFax(t *testing.T) {
	for _, compression := range []int{2, 3, 4} {
		checkPages(t, tifftest.File{}.Build(faxFixture(compression)), []byte{1, 1, 0, 0, 0, 1, 1, 1, 0, 0})
	}
}

func TestJPEG(t *testing.T) {
	flat := image.NewRGBA(image.Rect(0, 0, 16, 16))
	flat.Pix = bytes.Repeat([]byte{200, 100, 50, 255}, 16*16)
	var stream bytes.Buffer
	must(0, jpeg.Encode(&stream, flat, &jpeg.Options{Quality: 100}))
	frame := bytes.Index(stream.Bytes(), []byte{0xff, markerBaseline})
	tables, block := stream.String()[:frame]+"\xff\xd9", []byte("\xff\xd8"+stream.String()[frame:])
	y, cb, cr := color.RGBToYCbCr(200, 100, 50)
	r, g, b := color.YCbCrToRGB(y, cb, cr)
	p := fixture(20, 18, 3, 1)
	p.Compression, p.TileWidth, p.BlockHeight, p.Compress = 7, 16, 16, func([]byte) []byte { return block }
	for photometric, pixel := range map[int][]byte{6: {r, g, b}, 2: {r, g, b}, 1: {y, cb, cr}} {
		p.Tags = tifftest.Tags{262: tifftest.Shorts(photometric), 347: tifftest.Bytes([]byte(tables))}
		checkPages(t, tifftest.File{}.Build(p), bytes.Repeat(pixel, 20*18))
	}
	copy(block[7:], "\xf0\x00\xf0\x00")
	_, err := readAll(mustOpen(t, bytes.NewReader(tifftest.File{}.Build(p)), 0), 1, 1)
	if !errors.Is(err, picture.ErrDamaged) || !strings.Contains(err.Error(), "61440x61440") {
		t.Errorf("an oversized frame gave %v", err)
	}
}

// flatJPEG is one 8x8 unit, each of whose components has one value from 192 up.
func flatJPEG(values []byte) []byte {
	n := byte(len(values))
	frame, scan, data := []byte{0xff, markerBaseline, 0, 8 + 3*n, 8, 0, 8, 0, 8, n}, []byte{0xff, markerScan, 0, 6 + 2*n, n}, ""
	for i, value := range values {
		frame, scan = append(frame, byte(i+1), 0x11, 0), append(scan, byte(i+1), 0)
		data += fmt.Sprintf("0%07b0", value-128) // a mean of 7 bits, and the end of the unit
	}
	oneCode := func(class, symbol byte) []byte {
		return slices.Concat([]byte{0xff, markerHuffman, 0, 20, class << 4, 1}, make([]byte, 15), []byte{symbol})
	}
	return slices.Concat([]byte("\xff\xd8\xff\xdb\x00\x43\x00"), bytes.Repeat([]byte{8}, 64), oneCode(0, 7), oneCode(1, 0),
		frame, scan, []byte{0, 63, 0}, bitString(data), []byte{0xff, markerEnd})
}

func TestGreyInkAndPlanarJPEG(t *testing.T) {
	for photometric, pixel := range map[int][]byte{1: {200}, 2: {200, 210, 220}, 5: {200, 210, 220, 230}} {
		for planar, samples := range map[bool]int{false: len(pixel), true: 1} {
			p := fixture(8, 8, len(pixel), 1)
			p.Pixels, p.Planar, p.Tags = bytes.Repeat(pixel, 8*8), planar, tifftest.Tags{262: tifftest.Shorts(photometric)}
			p.Compression, p.Compress = 7, func(block []byte) []byte { return flatJPEG(block[:samples]) }
			checkPages(t, tifftest.File{}.Build(p), p.Pixels)
		}
	}
}

func TestGreyWithAlphaInJPEG(t *testing.T) {
	p := fixture(8, 8, 2, 1)
	p.Compression, p.Compress = 7, func([]byte) []byte { return flatJPEG([]byte{200, 255}) }
	checkPages(t, tifftest.File{}.Build(p), bytes.Repeat([]byte{200, 255}, 8*8))
}

func TestJPEGThatIsTaggedRGB(t *testing.T) {
	r, g, b := color.YCbCrToRGB(200, 210, 220)
	for markers, want := range map[string][]byte{"": {200, 210, 220}, jfifSegment: {r, g, b}, jfifSegment + adobeSegment: {200, 210, 220}} {
		p := fixture(8, 8, 3, 1)
		p.Compression, p.Tags = 7, tifftest.Tags{262: tifftest.Shorts(2)}
		p.Compress = func([]byte) []byte { return slices.Insert(flatJPEG([]byte{200, 210, 220}), 2, []byte(markers)...) }
		checkPages(t, tifftest.File{}.Build(p), bytes.Repeat(want, 8*8))
	}
}

func TestColourModels(t *testing.T) {
	shorts, words := tifftest.Shorts, sample.Bytes[uint16]
	for name, c := range map[string]struct {
		depth        int
		tags         tifftest.Tags
		stored, want []byte
		channels     string
	}{
		"white is zero": {4, tifftest.Tags{262: shorts(0), 338: shorts(2)}, []byte{3, 5}, []byte{12, 5}, "Y:u8 A:u8"},
		"palette": {
			1, tifftest.Tags{262: shorts(3), 320: shorts(0, 1000, 0, 2000, 0, 3), 338: shorts(2)},
			[]byte{1, 1}, words([]uint16{1000, 2000, 3, 65535}), "R:u16 G:u16 B:u16 A:u16",
		},
		"8-bit palette": {
			1, tifftest.Tags{262: shorts(3), 320: shorts(255, 0, 1, 0, 2, 0)},
			[]byte{0}, words([]uint16{65535, 257, 514}), "R:u16 G:u16 B:u16",
		},
		"CIELAB": {8, tifftest.Tags{262: shorts(8)}, []byte{9, 255, 1}, []byte{9, 255, 1}, "L:u8 a:i8 b:i8"},
		"ICCLab": {8, tifftest.Tags{262: shorts(9)}, []byte{9, 127, 129}, []byte{9, 255, 1}, "L:u8 a:i8 b:i8"},
		"YCbCr":  {8, tifftest.Tags{262: shorts(6), 530: shorts(1, 1)}, []byte{124, 86, 182}, []byte{200, 100, 50}, "R:u8 G:u8 B:u8"},
	} {
		source := bytes.NewReader(tifftest.File{}.Build(tifftest.Page{
			Width: 1, Height: 1, Channels: len(c.stored), Size: 1, Depth: c.depth, Pixels: c.stored, Tags: c.tags,
		}))
		r := mustOpen(t, source, 0)
		var channels []string
		for _, channel := range r.Header().Channels {
			channels = append(channels, channel.Name+":"+channel.Type.String())
		}
		if got := must(readAll(r, 1, 1)); !bytes.Equal(got, c.want) || strings.Join(channels, " ") != c.channels {
			t.Errorf("%s: got %v in %v", name, got, channels)
		}
		r = must(must(Open(source, picture.ReadOptions{Stored: true})).Page(0))
		if got := must(readAll(r, 1, 1)); name != "YCbCr" && !bytes.Equal(got, c.stored) {
			t.Errorf("%s: got %v as stored", name, got)
		}
	}
}

func TestLabIsWrittenInItsOwnCoding(t *testing.T) {
	h := mustOpen(t, bytes.NewReader(tagged(4, tifftest.Tags{262: tifftest.Shorts(8)})), 0).Header()
	if photometric, _ := choosePhotometric(h); photometric != photometricLab || checkWritable(h) != nil {
		t.Errorf("%v is refused, or has photometric %d", h.Channels, photometric)
	}
}

func TestOrientationIsReported(t *testing.T) {
	for tag, want := range map[int]int{6: 6, 9: 0} {
		if h := mustOpen(t, bytes.NewReader(tagged(1, tifftest.Tags{274: tifftest.Shorts(tag)})), 0).Header(); h.Orientation != want {
			t.Errorf("tag %d gave %d", tag, h.Orientation)
		}
	}
}

func TestWhatLibtiffForgives(t *testing.T) {
	reverse := func(block []byte) []byte {
		for i, b := range block {
			block[i] = bits.Reverse8(b)
		}
		return block
	}
	for name, c := range map[string]tifftest.Page{
		"no byte counts":          {BlockHeight: 3, Tags: tifftest.Tags{279: nil}},
		"no compressed counts":    {BlockHeight: 3, Compression: tifftest.LZW, Tags: tifftest.Tags{279: nil}},
		"a wrong lone count":      {Tags: tifftest.Tags{279: tifftest.Longs(1)}},
		"no rows per strip":       {BlockHeight: 3, Tags: tifftest.Tags{278: nil}},
		"no photometric":          {Tags: tifftest.Tags{262: nil}},
		"void samples":            {Format: 4},
		"tiles in the strip tags": {Tags: tifftest.Tags{322: tifftest.Longs(8), 323: tifftest.Longs(8)}},
		"fill order 2":            {Compression: tifftest.LZW, Compress: reverse, Tags: tifftest.Tags{266: tifftest.Shorts(2)}},
	} {
		t.Run(name, func(t *testing.T) {
			c.Width, c.Height, c.Channels, c.Size, c.Pixels = 8, 8, 1, 2, tifftest.Pattern(128)
			data := tifftest.File{}.Build(c)
			checkPages(t, data, c.Pixels)
			checkPages(t, data[:len(data)-4], c.Pixels)
		})
	}
}

func TestSparseBlocks(t *testing.T) {
	for nodata, want := range map[string]uint16{"": 0, "513": 513, "-1": 0} {
		p := fixture(2, 2, 1, 2)
		p.BlockHeight = 1
		p.Tags = tifftest.Tags{273: tifftest.Longs(8, 0), 279: tifftest.Longs(4, 0), 42113: tifftest.Text(nodata)}
		checkPages(t, tifftest.File{}.Build(p), slices.Concat(p.Pixels[:4], sample.Bytes([]uint16{want, want})))
	}
}

func TestWhatLiesBeneathAThumbnail(t *testing.T) {
	thumbnail, full := fixture(2, 2, 1, 1), fixture(6, 6, 1, 2)
	build := func(photometric int) []byte {
		full.Tags = tifftest.Tags{262: tifftest.Shorts(photometric)}
		_, child, _ := openContainer(bytes.NewReader(tifftest.File{}.Build(full)))
		thumbnail.Tags = tifftest.Tags{254: tifftest.Longs(1), 330: tifftest.Longs(int(child))}
		data := tifftest.File{}.Build(full, thumbnail)
		c, _, _ := openContainer(bytes.NewReader(data))
		copy(data[4:], binary.LittleEndian.AppendUint32(nil, uint32(must(c.Directory(child)).Next))) // the chain starts at the thumbnail
		return data
	}
	checkPages(t, build(photometricGrey), full.Pixels)
	if _, err := openPage(bytes.NewReader(build(photometricCFA)), 0); err == nil || !strings.Contains(err.Error(), "dcraw_emu") {
		t.Errorf("a sensor's data gave %v", err)
	}
}

func BenchmarkUnpack12Bits(b *testing.B) {
	p := fixture(4096, 16, 1, 2)
	p.Depth = 12
	d := must(openPage(bytes.NewReader(tifftest.File{}.Build(p)), 0)).NewDecoder(new(buffer.Set))
	b.SetBytes(int64(len(p.Pixels)))
	for b.Loop() {
		must(d.Decode(0, p.Height))
	}
}

// The parts of a JPEG stream that the fixtures are made of.
const (
	markerBaseline, markerHuffman, markerEnd, markerScan = 0xc0, 0xc4, 0xd9, 0xda

	jfifSegment  = "\xff\xe0\x00\x07JFIF\x00"
	adobeSegment = "\xff\xee\x00\x0eAdobe\x00\x64\x00\x00\x00\x00\x00"
)
