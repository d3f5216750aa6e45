// Package piz is OpenEXR's lossless wavelet compression.
//
// It sees samples as 16-bit words, replaces each word by its rank among those
// that occur, transforms each channel with a Haar wavelet and codes the result.
// A chunk is a bitmap of the words that occur, then a sized Huffman stream.
package piz

import (
	"encoding/binary"
	"fmt"
	"iter"
	"math/bits"

	"github.com/imgconv/imgconv/internal/compress/block"
	"github.com/imgconv/imgconv/internal/compress/huffman"
	"github.com/imgconv/imgconv/internal/sample"
)

const (
	wordCount  = 1 << 16
	bitmapSize = wordCount / 8
)

// A Decoder decodes one chunk after another. Its zero value is ready.
type Decoder struct {
	huffman huffman.Decoder
	words   [wordCount]uint16 // by rank
	planar  []uint16
}

// Decode fills dst, which has the shape's size, from the chunk in src.
func (d *Decoder) Decode(dst, src []byte, shape block.Shape) error {
	if err := shape.Check(dst); err != nil {
		return err
	}
	ranks, src, err := d.readBitmap(src)
	if err != nil {
		return err
	}
	size, src := binary.LittleEndian.Uint32(src), src[4:]
	if uint64(size) > uint64(len(src)) {
		return fmt.Errorf("the PIZ codes claim %d bytes of %d", size, len(src))
	}
	d.planar = block.Resize(d.planar, len(dst)/2)
	if err := d.huffman.Decode(d.planar, src[:size]); err != nil {
		return err
	}
	for channel := range planes(d.planar, shape) {
		channel.inverse(waveletFor(ranks))
		for y := range channel.rows {
			translate(channel.chunkRow(dst, y), channel.row(y), &d.words)
		}
	}
	return nil
}

// readBitmap lists the words that occur. At least 4 bytes follow the bitmap.
func (d *Decoder) readBitmap(src []byte) (ranks int, rest []byte, err error) {
	if len(src) < 4 {
		return 0, nil, fmt.Errorf("the PIZ header has %d of 4 bytes", len(src))
	}
	first, last := int(binary.LittleEndian.Uint16(src)), int(binary.LittleEndian.Uint16(src[2:]))
	if last >= bitmapSize {
		return 0, nil, fmt.Errorf("the PIZ bitmap ends at byte %d of %d", last, bitmapSize)
	}
	end := 4 + max(last+1-first, 0)
	if len(src) < end+4 {
		return 0, nil, fmt.Errorf("the PIZ header has %d of %d bytes", len(src), end+4)
	}
	ranks = 1 // zero always has a rank
	for i, flags := range src[4:end] {
		for ; flags != 0; flags &= flags - 1 {
			if word := (first+i)*8 + bits.TrailingZeros8(flags); word != 0 {
				d.words[ranks] = uint16(word)
				ranks++
			}
		}
	}
	clear(d.words[ranks:])
	return ranks, src[end:], nil
}

// An Encoder encodes one chunk after another. Its zero value is ready.
type Encoder struct {
	huffman huffman.Encoder
	occurs  [wordCount]byte   // 1 for each word that does
	ranks   [wordCount]uint16 // by word
	planar  []uint16
}

// Append appends to dst the compressed form of src, which has the shape's
// size. If that is no shorter than src, the file must hold src instead.
func (e *Encoder) Append(dst, src []byte, shape block.Shape) []byte {
	if len(src) == 0 || len(src)/2 > huffman.MaxWords {
		return append(dst, src...)
	}
	dst, ranks := e.appendBitmap(dst, sample.View[uint16](src))
	e.planar = block.Resize(e.planar, len(src)/2)
	for channel := range planes(e.planar, shape) {
		for y := range channel.rows {
			translate(channel.row(y), channel.chunkRow(src, y), &e.ranks)
		}
		channel.forward(waveletFor(ranks))
	}
	sizeAt := len(dst)
	dst = e.huffman.Append(append(dst, 0, 0, 0, 0), e.planar)
	binary.LittleEndian.PutUint32(dst[sizeAt:], uint32(len(dst)-sizeAt-4))
	return dst
}

// appendBitmap ranks the words that occur.
func (e *Encoder) appendBitmap(dst []byte, words []uint16) (_ []byte, ranks int) {
	occurs := &e.occurs
	clear(occurs[:])
	for ; len(words) > 8; words = words[8:] {
		occurs[words[0]], occurs[words[1]], occurs[words[2]], occurs[words[3]] = 1, 1, 1, 1
		occurs[words[4]], occurs[words[5]], occurs[words[6]], occurs[words[7]] = 1, 1, 1, 1
	}
	for _, word := range words {
		occurs[word] = 1
	}
	occurs[0], ranks = 0, 1 // zero always has the rank zero
	var bitmap [bitmapSize]byte
	first, last := bitmapSize-1, 0
	for i := range bitmap {
		// The product gathers the low bits of eight bytes in its top byte.
		bitmap[i] = byte(binary.LittleEndian.Uint64(occurs[8*i:]) * 0x0102040810204080 >> 56)
		for flags := bitmap[i]; flags != 0; flags &= flags - 1 {
			first, last = min(first, i), i
			e.ranks[8*i+bits.TrailingZeros8(flags)] = uint16(ranks)
			ranks++
		}
	}
	dst = binary.LittleEndian.AppendUint16(dst, uint16(first))
	dst = binary.LittleEndian.AppendUint16(dst, uint16(last))
	return append(dst, bitmap[first:max(first, last+1)]...), ranks
}

func translate(dst, src []uint16, table *[wordCount]uint16) {
	dst = dst[:len(src)]
	i := 0
	for ; i+8 <= len(src); i += 8 {
		d, s := (*[8]uint16)(dst[i:i+8]), (*[8]uint16)(src[i:i+8])
		d[0], d[1], d[2], d[3] = table[s[0]], table[s[1]], table[s[2]], table[s[3]]
		d[4], d[5], d[6], d[7] = table[s[4]], table[s[5]], table[s[6]], table[s[7]]
	}
	for ; i < len(src); i++ {
		dst[i] = table[src[i]]
	}
}

// plane is the words of one channel, row after row.
type plane struct {
	words       []uint16
	width, rows int
	sampleWords int // the two words of a 32-bit sample are transformed apart
	inChunk     block.Plane
}

// planes divides planar among the channels.
func planes(planar []uint16, shape block.Shape) iter.Seq[plane] {
	return func(yield func(plane) bool) {
		rest := planar
		for c := range shape.Planes() {
			p := plane{words: rest, width: c.Width, rows: c.Rows, sampleWords: c.Type.Size() / 2, inChunk: c}
			if !yield(p) {
				return
			}
			rest = rest[p.width*p.rows*p.sampleWords:]
		}
	}
}

func (p plane) row(y int) []uint16 {
	length := p.width * p.sampleWords
	return p.words[y*length:][:length]
}

func (p plane) chunkRow(chunk []byte, y int) []uint16 {
	return sample.View[uint16](p.inChunk.Row(chunk, y))
}
