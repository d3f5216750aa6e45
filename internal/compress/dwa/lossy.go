package dwa

import (
	"encoding/binary"
	"errors"
	"math"
	"slices"

	"github.com/imgconv/imgconv/internal/sample"
)

// coefficients holds the AC and DC coefficients, as halves, that are not yet decoded.
type coefficients struct{ ac, dc []uint16 }

const colourChannels = 3

// halfBlock holds the bits of a block's halves.
type halfBlock [blockArea]uint16

// blockGroup is the blocks at one place in one channel, or in red, green and blue.
type blockGroup struct {
	spectra  [colourChannels]halfBlock // coefficients, column after column
	samples  [colourChannels]dctBlock
	halves   [colourChannels]halfBlock // samples, row after row
	flat     [colourChannels]bool      // whether a block has only its DC coefficient
	channels int
}

// invertCurved is [blockGroup.invert] for channels that take the curve. Vector code may
// give a zero another sign and a NaN other bits, since the curve makes zero of them all.
var invertCurved = (*blockGroup).invert

// decodeGroup decodes one channel, or red, green and blue. The DC stream holds
// them one after the other, and the AC stream block by block.
func (c *coefficients) decodeGroup(out canvas, group []channel, b *blockGroup) error {
	t, count, index := halfTables(), out.blocks(), 0
	invert, curve := invertCurved, &t.linear
	if skipsCurve(group) {
		invert, curve = (*blockGroup).invert, identity()
	}
	b.channels = len(group)
	for y := 0; y < out.rows; y += blockSide {
		for x := 0; x < out.width; x += blockSide {
			for i := range group {
				b.spectra[i] = halfBlock{c.dc[i*count+index]}
				used := t.readAC(&b.spectra[i], c.ac)
				if used == 0 {
					return errors.New("the DWA AC coefficients end within a block")
				}
				b.flat[i] = !slices.ContainsFunc(c.ac[:used], func(word uint16) bool { return word < endOfBlock })
				c.ac = c.ac[used:]
			}
			invert(b)
			for i := range group {
				out.store(&group[i], x, y, &b.halves[i], curve)
			}
			index++
		}
	}
	c.dc = c.dc[len(group)*count:]
	return nil
}

// readAC puts a block's AC coefficients among its zeros. It returns how many words they
// take, or zero if ac ends first. Runs come at random, so it does not branch on them.
// Inlined, its loop would share registers with its caller's.
//
//go:noinline
func (t *tables) readAC(spectrum *halfBlock, ac []uint16) (used int) {
	i, places := uint32(1), &zigzagByColumn
	for ; used+4 <= len(ac); used += 4 {
		words := (*[4]uint16)(ac[used : used+4])
		a, b, c, d := t.ac[words[0]], t.ac[words[1]], t.ac[words[2]], t.ac[words[3]]
		j := i + a>>16
		k := j + b>>16
		l := k + c>>16
		if l+d>>16 >= blockArea {
			break
		}
		w, x, y, z := places[i%blockArea], places[j%blockArea], places[k%blockArea], places[l%blockArea]
		spectrum[w%blockArea], spectrum[x%blockArea], spectrum[y%blockArea], spectrum[z%blockArea] = uint16(a), uint16(b), uint16(c), uint16(d)
		i = l + d>>16
	}
	for at, word := range ac[used:] {
		entry := t.ac[word]
		spectrum[places[i]%blockArea] = uint16(entry)
		if i += entry >> 16; i >= blockArea {
			return used + at + 1
		}
	}
	return 0
}

// invert turns the spectra into halves.
func (b *blockGroup) invert() {
	t := halfTables()
	for i := range b.channels {
		var rows uint8
		for place, half := range &b.spectra[i] {
			x, y := place/blockSide, place%blockSide
			b.samples[i][y*blockSide+x] = t.value[half]
			rows |= uint8(min(half, 1))<<y | 1
		}
		if b.flat[i] {
			rows = 0
		}
		b.samples[i].invert(rows)
	}
	if b.channels == colourChannels {
		toRGB(&b.samples)
	}
	for i := range b.channels {
		for place, value := range &b.samples[i] {
			b.halves[i][place] = sample.HalfBits(float64(value))
		}
	}
}

// toRGB converts from Rec. 709 Y'CbCr, with the format's four-place factors.
func toRGB(blocks *[colourChannels]dctBlock) {
	for i := range blockArea {
		luma, cb, cr := blocks[0][i], blocks[1][i], blocks[2][i]
		blocks[0][i] = luma + mul(1.5747, cr)
		blocks[1][i] = luma - mul(0.1873, cb) - mul(0.4682, cr)
		blocks[2][i] = luma + mul(1.8556, cb)
	}
}

// store writes the part of a block that lies within the chunk. Samples pass
// through half precision even in a float channel.
func (c *canvas) store(to *channel, x, y int, b *halfBlock, curve *halfMap) {
	size, width, rows := to.Type.Size(), min(blockSide, c.width-x), min(blockSide, c.rows-y)
	at := y*c.stride + to.offset*c.width + x*size
	if to.Type == sample.F16 && width == blockSide {
		data, stride := c.data, c.stride
		for dy := range rows {
			dst, src := (*[2 * blockSide]byte)(data[at:at+2*blockSide]), (*[blockSide]uint16)(b[dy%blockSide*blockSide:])
			four := func(i int) uint64 {
				return uint64(curve[src[i]]) | uint64(curve[src[i+1]])<<16 | uint64(curve[src[i+2]])<<32 | uint64(curve[src[i+3]])<<48
			}
			binary.LittleEndian.PutUint64(dst[:], four(0))
			binary.LittleEndian.PutUint64(dst[8:], four(4))
			at += stride
		}
		return
	}
	values := &halfTables().value
	for dy := range rows {
		dst := c.data[at+dy*c.stride:][:width*size]
		for i, half := range b[dy*blockSide:][:width] {
			if to.Type == sample.F16 {
				binary.LittleEndian.PutUint16(dst[2*i:], curve[half])
			} else {
				binary.LittleEndian.PutUint32(dst[4*i:], math.Float32bits(values[curve[half]]))
			}
		}
	}
}
