// Package tifftest builds TIFF files for tests. It is slow and plain, and shares
// nothing with the reader or the writer.
package tifftest

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
)

// A File is how its pages are spelt.
type File struct {
	BigEndian, BigTIFF bool
	Loop               bool // the last directory leads back to the first
}

// A Page is a picture and its storage. Zero chooses the plainest.
type Page struct {
	Width, Height, Channels int
	Size, Format            int    // a sample's bytes, and its sample format
	Pixels                  []byte // interleaved and little-endian

	Depth int // the bits of a stored sample, if it is packed

	Compression, Predictor int
	Compress               func(block []byte) []byte // for the compressions that this package lacks
	TileWidth              int                       // 0 for strips
	BlockHeight            int
	Planar                 bool
	Gap                    int // bytes between blocks

	// Tags adds or replaces tags; a nil value removes one.
	Tags Tags
}

// Tags holds values by tag number.
type Tags map[uint16]*Value

// A Value is a tag's type and numbers.
type Value struct {
	kind, size int
	numbers    []uint64
	paired     bool // two numbers make one value
}

func value[T byte | int | uint64](kind, size int, numbers []T) *Value {
	v := &Value{kind: kind, size: size}
	for _, n := range numbers {
		v.numbers = append(v.numbers, uint64(n))
	}
	return v
}

// Shorts makes a value of 16-bit numbers.
func Shorts(numbers ...int) *Value { return value(3, 2, numbers) }

// Longs makes a value of 32-bit numbers.
func Longs(numbers ...int) *Value { return value(4, 4, numbers) }

// Bytes makes a value of undefined bytes.
func Bytes(b []byte) *Value { return value(7, 1, b) }

// Text makes an ASCII value.
func Text(text string) *Value { return value(2, 1, []byte(text+"\x00")) }

// Doubles makes a value of 64-bit floats.
func Doubles(numbers ...float64) *Value {
	var patterns []uint64
	for _, x := range numbers {
		patterns = append(patterns, math.Float64bits(x))
	}
	return value(12, 8, patterns)
}

// Pattern returns n bytes of noise, runs and repeats, the same every time.
func Pattern(n int) []byte {
	random := rand.New(rand.NewPCG(1, uint64(n)))
	var b []byte
	for len(b) < n {
		piece := binary.LittleEndian.AppendUint64(nil, random.Uint64())[random.IntN(8):]
		b = append(b, slices.Repeat(piece, 1+random.IntN(8)/7*random.IntN(200))...)
	}
	return b[:n]
}

func (f File) put(b []byte, n uint64, size int) []byte {
	digits := binary.LittleEndian.AppendUint64(nil, n)[:size]
	if f.BigEndian {
		slices.Reverse(digits)
	}
	return append(b, digits...)
}

// Build returns the file. Each page's blocks are followed by its directory.
func (f File) Build(pages ...Page) []byte {
	out, word, countSize := []byte("II"), 4, 2
	if f.BigEndian {
		out = []byte("MM")
	}
	if f.BigTIFF {
		out, word, countSize = f.put(f.put(f.put(out, 43, 2), 8, 2), 0, 2), 8, 8
	} else {
		out = f.put(out, 42, 2)
	}
	firstLink, link := len(out), len(out)
	out = f.put(out, 0, word)
	for _, p := range pages {
		tags := p.tags()
		out = f.appendBlocks(out, p, tags)
		maps.Copy(tags, p.Tags)
		maps.DeleteFunc(tags, func(_ uint16, v *Value) bool { return v == nil })
		var entries []byte
		for _, tag := range slices.Sorted(maps.Keys(tags)) {
			out, entries = f.appendEntry(out, entries, tag, tags[tag], word)
		}
		copy(out[link:], f.put(nil, uint64(len(out)), word))
		out = append(f.put(out, uint64(len(tags)), countSize), entries...)
		link, out = len(out), f.put(out, 0, word)
	}
	if f.Loop {
		copy(out[link:], out[firstLink:][:word])
	}
	return out
}

func (f File) appendEntry(out, entries []byte, tag uint16, v *Value, word int) (_, _ []byte) {
	count := len(v.numbers)
	if v.paired {
		count /= 2
	}
	entries = f.put(f.put(f.put(entries, uint64(tag), 2), uint64(v.kind), 2), uint64(count), word)
	var data []byte
	for _, n := range v.numbers {
		data = f.put(data, n, v.size)
	}
	if len(data) <= word {
		return out, f.put(append(entries, data...), 0, word-len(data))
	}
	return append(out, data...), f.put(entries, uint64(len(out)), word)
}

func (p Page) String() string {
	return fmt.Sprintf("%dx%dx%d size %d compression %d predictor %d blocks %dx%d planar %t gap %d",
		p.Width, p.Height, p.Channels, p.Size, p.Compression, p.Predictor, p.TileWidth, p.BlockHeight, p.Planar, p.Gap)
}

func (p Page) tags() Tags {
	tags := Tags{
		256: Longs(p.Width), 257: Longs(p.Height), 277: Shorts(p.Channels), 262: Shorts(1),
		258: Shorts(slices.Repeat([]int{cmp.Or(p.Depth, 8*p.Size)}, p.Channels)...),
		339: Shorts(slices.Repeat([]int{cmp.Or(p.Format, 1)}, p.Channels)...),
		259: Shorts(cmp.Or(p.Compression, None)), 317: Shorts(cmp.Or(p.Predictor, 1)),
	}
	if p.Planar {
		tags[284] = Shorts(2)
	}
	return tags
}

func (f File) appendBlocks(out []byte, p Page, tags Tags) []byte {
	width, height := cmp.Or(p.TileWidth, p.Width), cmp.Or(p.BlockHeight, p.Height)
	samples := p.Channels
	if p.Planar {
		samples = 1
	}
	var offsets, counts []int
	for channel := 0; channel < p.Channels; channel += samples {
		for top := 0; top < p.Height; top += height {
			for left := 0; left < p.Width; left += width {
				var block []byte
				for y := top; y < top+height && (y < p.Height || p.TileWidth > 0); y++ {
					block = append(block, f.encodeRow(p, p.row(left, y, width, channel, samples), samples)...)
				}
				if block = compress(p.Compression, block); p.Compress != nil {
					block = p.Compress(block)
				}
				offsets, counts = append(offsets, len(out)), append(counts, len(block))
				out = append(append(out, block...), make([]byte, p.Gap)...)
			}
		}
	}
	if p.TileWidth > 0 {
		tags[322], tags[323], tags[324], tags[325] = Longs(width), Longs(height), Longs(offsets...), Longs(counts...)
	} else {
		tags[278], tags[273], tags[279] = Longs(height), Longs(offsets...), Longs(counts...)
	}
	return out
}

// row gives the samples of a block's row, zero outside the picture.
func (p Page) row(left, y, width, channel, samples int) []uint64 {
	row := make([]uint64, width*samples)
	for i := range row {
		if x := left + i/samples; x < p.Width && y < p.Height {
			var digits [8]byte
			copy(digits[:p.Size], p.Pixels[((y*p.Width+x)*p.Channels+channel+i%samples)*p.Size:])
			row[i] = binary.LittleEndian.Uint64(digits[:])
		}
	}
	return row
}

func (f File) encodeRow(p Page, row []uint64, samples int) []byte {
	var out []byte
	size := cmp.Or(p.Depth/8, p.Size)
	if p.Predictor == 3 {
		for shift := 8 * (size - 1); shift >= 0; shift -= 8 {
			for _, n := range row {
				out = append(out, byte(n>>shift))
			}
		}
		difference(out, samples)
		return out
	}
	if p.Predictor == 2 {
		difference(row, samples)
	}
	if p.Depth != 0 && p.Format != 3 {
		return pack(row, p.Depth)
	}
	for _, n := range row {
		out = f.put(out, n, size)
	}
	return out
}

func pack(row []uint64, depth int) []byte {
	out := make([]byte, (len(row)*depth+7)/8)
	for i := range len(row) * depth {
		out[i/8] |= byte(row[i/depth]>>(depth-1-i%depth)&1) << (7 - i%8)
	}
	return out
}

func difference[T byte | uint64](row []T, stride int) {
	for i := len(row) - 1; i >= stride; i-- {
		row[i] -= row[i-stride]
	}
}
