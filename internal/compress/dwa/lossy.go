package dwa

import (
	"errors"
	"math"
	"sync"

	"github.com/imgconv/imgconv/internal/sample"
)

// tables is indexed by a half's bits.
type tables struct {
	value  [1 << 16]float32
	linear [1 << 16]uint16 // undoes the curve under which samples are transformed
}

var halfTables = sync.OnceValue(func() *tables {
	t := new(tables)
	for bits := range t.value {
		t.value[bits] = sample.HalfValue(uint16(bits))
		t.linear[bits] = toLinear(float64(t.value[bits]))
	}
	return t
})

// toLinear is a gamma of 2.2 up to 1, and the exponential that continues it
// smoothly. The format evaluates both in float32.
func toLinear(x float64) uint16 {
	const gamma = float64(float32(2.2))
	if x == 0 || math.IsNaN(x) || math.IsInf(x, 0) {
		return 0
	}
	base, exponent := math.Abs(x), gamma
	if base > 1 {
		base, exponent = float64(float32(math.Exp(2.2))), base-1
	}
	return sample.HalfBits(math.Copysign(float64(float32(math.Pow(base, exponent))), x))
}

// coefficients holds the AC and DC coefficients, as halves, that are not yet decoded.
type coefficients struct{ ac, dc []uint16 }

// decodeGroup decodes one channel, or red, green and blue. The DC stream holds
// them one after the other, and the AC stream block by block.
func (c *coefficients) decodeGroup(out canvas, group []channel) error {
	t, count, index := halfTables(), out.blocks(), 0
	var blocks [3]dctBlock
	for y := 0; y < out.rows; y += blockSide {
		for x := 0; x < out.width; x += blockSide {
			for i := range group {
				if err := c.readBlock(&blocks[i], c.dc[i*count+index], t); err != nil {
					return err
				}
			}
			if len(group) == len(blocks) {
				toRGB(&blocks)
			}
			for i, channel := range group {
				// The colour transform takes the curve whatever pLinear says.
				channel.Linear = channel.Linear && len(group) == 1
				out.store(channel, x, y, &blocks[i], t)
			}
			index++
		}
	}
	c.dc = c.dc[len(group)*count:]
	return nil
}

// readBlock takes a block's AC coefficients and turns them into samples.
func (c *coefficients) readBlock(b *dctBlock, dc uint16, t *tables) error {
	// One NaN pattern ends the block. The 255 patterns above it skip 1 to 255 zeros.
	const endOfBlock = 0xff00
	*b = dctBlock{t.value[dc]}
	var rows uint8
	for i := 1; i < blockArea; {
		if len(c.ac) == 0 {
			return errors.New("the DWA AC coefficients end within a block")
		}
		switch word := c.ac[0]; {
		case word < endOfBlock:
			b[zigzag[i]] = t.value[word]
			rows |= 1<<(zigzag[i]/blockSide) | 1
			i++
		case word == endOfBlock:
			i = blockArea
		default:
			i += int(word - endOfBlock)
		}
		c.ac = c.ac[1:]
	}
	b.invert(rows)
	return nil
}

// toRGB converts from Rec. 709 Y'CbCr, with the format's four-place factors.
func toRGB(blocks *[3]dctBlock) {
	for i := range blockArea {
		luma, cb, cr := blocks[0][i], blocks[1][i], blocks[2][i]
		blocks[0][i] = luma + mul(1.5747, cr)
		blocks[1][i] = luma - mul(0.1873, cb) - mul(0.4682, cr)
		blocks[2][i] = luma + mul(1.8556, cb)
	}
}

// store writes the part of a block that lies within the chunk. Samples pass
// through half precision even in a float channel.
func (c canvas) store(to channel, x, y int, b *dctBlock, t *tables) {
	var row [blockSide]uint16
	halves := row[:min(blockSide, c.width-x)]
	for dy := range min(blockSide, c.rows-y) {
		for i, value := range b[dy*blockSide:][:len(halves)] {
			halves[i] = sample.HalfBits(float64(value))
			if !to.Linear {
				halves[i] = t.linear[halves[i]]
			}
		}
		if to.Type == sample.F16 {
			copy(c.row(to, y+dy)[2*x:], sample.Bytes(halves))
			continue
		}
		floats := sample.View[float32](c.row(to, y+dy))[x:]
		for i, half := range halves {
			floats[i] = t.value[half]
		}
	}
}
