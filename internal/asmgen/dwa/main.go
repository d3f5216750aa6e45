// Command dwa writes the block routines of internal/compress/dwa. They group every sum as
// that package's Go code does and fuse no product, so that the two round alike.
package main

//go:generate go run . -pkg dwa -out ../../../internal/compress/dwa/blocks_amd64.s -stubs ../../../internal/compress/dwa/blocks_amd64.go

import (
	"fmt"
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

const (
	side       = 8
	floatBytes = 4 * side // the size of a row of floats, which is one vector
	halfBytes  = 2 * side
)

// cosines holds cos(k pi / 16) / 2 as the format has it.
var cosines = [side]float32{1: 0.4903927, 0.4619398, 0.4157349, 0.3535536, 0.2777855, 0.1913422, 0.09754573}

// A block is eight vectors.
type block [side]Op

func main() {
	invert()
	toRGB()
	round()
	Generate()
}

func pointer(name string) Mem { return Mem{Base: Load(Param(name), GP64())} }

// apply returns the result of an instruction in a new vector.
func apply(op func(...Op), operands ...Op) Op {
	result := YMM()
	op(append(operands, result)...)
	return result
}

func add(x, y Op) Op { return apply(VADDPS, y, x) }
func sub(x, y Op) Op { return apply(VSUBPS, y, x) }

var factors = map[float32]Mem{}

func mul(factor float32, x Op) Op {
	if _, known := factors[factor]; !known {
		factors[factor] = GLOBL(fmt.Sprint("factor", len(factors)), RODATA|NOPTR)
		for i := range side {
			DATA(4*i, U32(math.Float32bits(factor)))
		}
	}
	return apply(VMULPS, factors[factor], x)
}

// term is vector i times cosine k.
func (b *block) term(k, i int) Op { return mul(cosines[k], b[i]) }

func butterflies(even, odd [side / 2]Op) (b block) {
	for i := range even {
		b[i], b[side-1-i] = add(even[i], odd[i]), sub(even[i], odd[i])
	}
	return b
}

// invertRows takes and returns a vector for each column.
func invertRows(b block) block {
	t := b.term
	odd := [...]Op{
		add(add(t(1, 1), t(3, 3)), add(t(5, 5), t(7, 7))),
		sub(sub(t(3, 1), t(7, 3)), add(t(1, 5), t(5, 7))),
		add(sub(t(5, 1), t(1, 3)), add(t(7, 5), t(3, 7))),
		add(sub(t(7, 1), t(5, 3)), sub(t(3, 5), t(1, 7))),
	}
	dc, middle := t(4, 0), t(4, 4)
	outer2, inner2, outer6, inner6 := t(2, 2), t(6, 2), t(6, 6), t(2, 6)
	return butterflies([...]Op{
		add(add(dc, outer2), add(middle, outer6)),
		sub(add(dc, inner2), add(middle, inner6)),
		sub(sub(dc, inner2), sub(middle, inner6)),
		add(sub(dc, outer2), sub(middle, outer6)),
	}, odd)
}

// invertColumns takes and returns a vector for each row.
func invertColumns(b block) block {
	t := b.term
	odd := [...]Op{
		add(add(t(1, 1), t(3, 3)), add(t(5, 5), t(7, 7))),
		sub(sub(t(3, 1), add(t(7, 3), t(1, 5))), t(5, 7)),
		add(add(sub(t(5, 1), t(1, 3)), t(7, 5)), t(3, 7)),
		sub(add(t(7, 1), t(3, 5)), add(t(5, 3), t(1, 7))),
	}
	dc, middle := t(4, 0), t(4, 4)
	sum, difference := add(dc, middle), sub(dc, middle)
	outer, inner := add(t(2, 2), t(6, 6)), sub(t(6, 2), t(2, 6))
	return butterflies([...]Op{add(sum, outer), add(difference, inner), sub(difference, inner), sub(sum, outer)}, odd)
}

// transpose interleaves floats, then pairs of them, then halves of vectors.
func transpose(b block) (rows block) {
	for i := 0; i < side; i += 2 {
		b[i], b[i+1] = apply(VUNPCKLPS, b[i+1], b[i]), apply(VUNPCKHPS, b[i+1], b[i])
	}
	for i := 0; i < side; i += 4 {
		b[i], b[i+1], b[i+2], b[i+3] = apply(VUNPCKLPD, b[i+2], b[i]), apply(VUNPCKHPD, b[i+2], b[i]),
			apply(VUNPCKLPD, b[i+3], b[i+1]), apply(VUNPCKHPD, b[i+3], b[i+1])
	}
	for i := range side / 2 {
		rows[i], rows[i+4] = YMM(), YMM()
		VPERM2F128(U8(0x20), b[i+4], b[i], rows[i])
		VPERM2F128(U8(0x31), b[i+4], b[i], rows[i+4])
	}
	return rows
}

func function(name, signature, doc string, body func()) {
	TEXT(name, NOSPLIT, signature)
	Doc(name + " " + doc)
	Pragma("noescape")
	body()
	VZEROUPPER()
	RET()
}

func invert() {
	function("invertAVX", "func(dst *float32, src *uint16)", "turns a block of coefficients, column after column, into samples.", func() {
		dst, src := pointer("dst"), pointer("src")
		var columns block
		for x := range columns {
			columns[x] = apply(VCVTPH2PS, src.Offset(x*halfBytes))
		}
		for y, row := range invertColumns(transpose(invertRows(columns))) {
			VMOVUPS(row, dst.Offset(y*floatBytes))
		}
	})
}

func toRGB() {
	function("toRGBAVX", "func(blocks *float32)", "converts three blocks from Y'CbCr in place.", func() {
		blocks := pointer("blocks")
		for y := range side {
			row := func(channel int) Mem { return blocks.Offset((channel*side + y) * floatBytes) }
			luma, cb, cr := apply(VMOVUPS, row(0)), apply(VMOVUPS, row(1)), apply(VMOVUPS, row(2))
			VMOVUPS(add(luma, mul(1.5747, cr)), row(0))
			VMOVUPS(sub(sub(luma, mul(0.1873, cb)), mul(0.4682, cr)), row(1))
			VMOVUPS(add(luma, mul(1.8556, cb)), row(2))
		}
	})
}

func round() {
	function("roundAVX", "func(dst *uint16, src *float32)", "rounds a block to the nearest halves, and ties to even.", func() {
		dst, src := pointer("dst"), pointer("src")
		for y := range side {
			VCVTPS2PH(U8(0), apply(VMOVUPS, src.Offset(y*floatBytes)), dst.Offset(y*halfBytes))
		}
	})
}
