package dwa

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
	"sync"

	"github.com/imgconv/imgconv/internal/sample"
)

// JPEG's example quantisation tables, by which the format shares out its error.
var (
	lumaSteps = [blockArea]float32{
		16, 11, 10, 16, 24, 40, 51, 61, 12, 12, 14, 19, 26, 58, 60, 55,
		14, 13, 16, 24, 40, 57, 69, 56, 14, 17, 22, 29, 51, 87, 80, 62,
		18, 22, 37, 56, 68, 109, 103, 77, 24, 35, 55, 64, 81, 104, 113, 92,
		49, 64, 78, 87, 103, 121, 120, 101, 72, 92, 95, 98, 112, 100, 103, 99,
	}
	chromaSteps = [blockArea]float32{
		17, 18, 24, 47, 99, 99, 99, 99, 18, 21, 26, 66, 99, 99, 99, 99,
		24, 26, 56, 99, 99, 99, 99, 99, 47, 66, 99, 99, 99, 99, 99, 99,
		99, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99,
		99, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99,
	}
)

// forwardTables is what only the encoder looks up.
type forwardTables struct {
	curved [1 << 16]float32       // the inverse of [toLinear], by a half's bits
	zigzag [blockSide][256]uint64 // a column's set of coefficients, as a set in zigzag order
}

var encoderTables = sync.OnceValue(func() *forwardTables {
	t := new(forwardTables)
	const sign, infinity, gamma = 0x8000, 0x7c00, 2.2
	for half := 1; half < infinity; half++ {
		y := math.Log(float64(sample.HalfValue(uint16(half)))) / gamma
		if y <= 0 {
			y = math.Exp(y)
		} else {
			y++
		}
		// Rounding to a half hides the last bits, in which processors' logarithms differ.
		value := sample.HalfValue(sample.HalfBits(y))
		t.curved[half], t.curved[sign|half] = value, -value
	}
	for i, place := range zigzagByColumn {
		for set := range 256 {
			t.zigzag[place/blockSide][set] |= uint64(set>>(place%blockSide)&1) << i
		}
	}
	return t
})

// forwardGroup is the blocks at one place in one channel, or in red, green and blue.
// All but the samples are held column after column.
type forwardGroup struct {
	samples    [colourChannels]dctBlock
	tolerances [colourChannels]dctBlock
	spectra    [colourChannels]halfBlock
	zeros      [colourChannels][blockSide]uint8 // a bit for each coefficient that is zero
	channels   int
}

// transformGroup is [forwardGroup.transform], or vector code that gives the same spectra.
var transformGroup = (*forwardGroup).transform

func (b *forwardGroup) setTolerances(level float32) {
	const levelUnit, leastLuma, leastChroma = 1e-5, 10, 17
	for place := range blockArea {
		byRow := place%blockSide*blockSide + place/blockSide
		b.tolerances[0][place] = level * (levelUnit / leastLuma) * lumaSteps[byRow]
		b.tolerances[1][place] = level * (levelUnit / leastChroma) * chromaSteps[byRow]
	}
	b.tolerances[2] = b.tolerances[1]
}

// skipsCurve reports whether a group is transformed as it is. The colour transform
// takes the curve whatever pLinear says.
func skipsCurve(group []channel) bool { return len(group) == 1 && group[0].Linear }

// encodeGroup appends what [coefficients.decodeGroup] takes.
func (c *coefficients) encodeGroup(in canvas, group []channel, b *forwardGroup) {
	t, count, index := encoderTables(), in.blocks(), len(c.dc)
	curve := &t.curved
	if skipsCurve(group) {
		curve = &halfTables().value
	}
	b.channels = len(group)
	c.dc = append(c.dc, make([]uint16, len(group)*count)...)
	for y := 0; y < in.rows; y += blockSide {
		for x := 0; x < in.width; x += blockSide {
			for i := range group {
				in.load(&group[i], x, y, &b.samples[i], curve)
			}
			transformGroup(b)
			for i := range group {
				c.dc[index+i*count] = b.spectra[i][0]
				c.ac = t.appendAC(c.ac, &b.spectra[i], &b.zeros[i])
			}
			index++
		}
	}
}

// load reads a block of halves. Beyond the chunk, the last row and column repeat.
func (c *canvas) load(from *channel, x, y int, b *dctBlock, curve *[1 << 16]float32) {
	at, width, rows := y*c.stride+from.offset*c.width+2*x, c.width-x, c.rows-y
	for dy := range blockSide {
		src, dst := c.data[at+min(dy, rows-1)*c.stride:], (*[blockSide]float32)(b[dy*blockSide:])
		if width < blockSide {
			for i := range dst {
				dst[i] = curve[binary.LittleEndian.Uint16(src[2*min(i, width-1):])]
			}
			continue
		}
		row := (*[2 * blockSide]byte)(src)
		get := func(i int) float32 { return curve[binary.LittleEndian.Uint16(row[2*i:])] }
		dst[0], dst[1], dst[2], dst[3] = get(0), get(1), get(2), get(3)
		dst[4], dst[5], dst[6], dst[7] = get(4), get(5), get(6), get(7)
	}
}

// zeroRuns gives the word for a run of zeros. A single zero stands for itself.
var zeroRuns = func() (words [blockArea]uint16) {
	for run := 2; run < blockArea; run++ {
		words[run] = endOfBlock + uint16(run)
	}
	return words
}()

// appendAC visits only the coefficients that are not zero, and does not branch on runs.
func (t *forwardTables) appendAC(ac []uint16, spectrum *halfBlock, zeros *[blockSide]uint8) []uint16 {
	var left uint64
	for column, set := range zeros {
		left |= t.zigzag[column][^set]
	}
	ac = slices.Grow(ac, blockArea)
	words, used, next := (*[blockArea]uint16)(ac[len(ac):len(ac)+blockArea]), uint(0), uint(1)
	for left &^= 1; left != 0; left &= left - 1 {
		i := uint(bits.TrailingZeros64(left))
		words[used%blockArea] = zeroRuns[(i-next)%blockArea]
		used += (i - next + blockArea - 1) / blockArea
		words[used%blockArea] = spectrum[zigzagByColumn[i%blockArea]%blockArea]
		used, next = used+1, i+1
	}
	if next < blockArea {
		words[used%blockArea] = endOfBlock
		used++
	}
	return ac[:len(ac)+int(used)]
}

// transform turns the samples, which it overwrites, into quantised spectra.
func (b *forwardGroup) transform() {
	if b.channels == colourChannels {
		toYCbCr(&b.samples)
	}
	for i := range b.channels {
		samples := &b.samples[i]
		for x := range blockSide {
			forwardLine(samples[x:], blockSide)
		}
		for y := range blockSide {
			forwardLine(samples[y*blockSide:], 1)
		}
		b.zeros[i] = [blockSide]uint8{}
		for place := range blockArea {
			x, y := place/blockSide, place%blockSide
			half := quantise(samples[y*blockSide+x], b.tolerances[i][place])
			if b.spectra[i][place] = half; half<<1 == 0 {
				b.zeros[i][x] |= 1 << y
			}
		}
	}
}

// toYCbCr is the inverse of [toRGB].
func toYCbCr(blocks *[colourChannels]dctBlock) {
	for i := range blockArea {
		r, g, b := blocks[0][i], blocks[1][i], blocks[2][i]
		luma := mul(0.2126, r) + mul(0.7152, g) + mul(0.0722, b)
		blocks[0][i], blocks[1][i], blocks[2][i] = luma, mul(1/1.8556, b-luma), mul(1/1.5747, r-luma)
	}
}

// forwardLine transforms eight samples that lie a step apart.
func forwardLine(line []float32, step int) {
	var s, d [blockSide / 2]float32
	for i := range s {
		near, far := line[i*step], line[(blockSide-1-i)*step]
		s[i], d[i] = near+far, near-far
	}
	ends, middle, outer, inner := s[0]+s[3], s[1]+s[2], s[0]-s[3], s[1]-s[2]
	line[0], line[4*step] = mul(cos4, ends+middle), mul(cos4, ends-middle)
	line[2*step], line[6*step] = mul(cos2, outer)+mul(cos6, inner), mul(cos6, outer)-mul(cos2, inner)
	line[1*step] = mul(cos1, d[0]) + mul(cos3, d[1]) + mul(cos5, d[2]) + mul(cos7, d[3])
	line[3*step] = mul(cos3, d[0]) - mul(cos7, d[1]) - mul(cos1, d[2]) - mul(cos5, d[3])
	line[5*step] = mul(cos5, d[0]) - mul(cos1, d[1]) + mul(cos7, d[2]) + mul(cos3, d[3])
	line[7*step] = mul(cos7, d[0]) - mul(cos5, d[1]) + mul(cos3, d[2]) - mul(cos1, d[3])
}

// quantise returns the number within the tolerance whose bits end in the most zeros, as
// a half. Such numbers are few, so their Huffman codes are short.
func quantise(x, tolerance float32) uint16 {
	const sign = 1 << 31
	size := math.Float32frombits(math.Float32bits(x) &^ sign)
	if size <= tolerance {
		return 0
	}
	low, high := math.Float32bits(size-tolerance), math.Float32bits(size+tolerance)
	free := uint32(1)<<(bits.Len32((low-1)^high)-1) - 1
	return sample.HalfBits(float64(math.Float32frombits(high&^free | math.Float32bits(x)&sign)))
}
