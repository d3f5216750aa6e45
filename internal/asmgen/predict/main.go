// Command predict writes the vector loops of codec/internal/predict.
package main

//go:generate go run . -pkg predict -out ../../../codec/internal/predict/loops_amd64.s -stubs ../../../codec/internal/predict/loops_amd64.go

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func main() {
	split()
	accumulate(8, VPADDB)
	accumulate(16, VPADDW)
	accumulate(32, VPADDD)
	Generate()
}

func pointer(name string) Mem { return Mem{Base: Load(Param(name), GP64())} }

func split() {
	const vectorBytes = 32
	table := GLOBL("evenThenOdd", RODATA|NOPTR)
	for i := range 16 {
		DATA(i, U8(i%8*2+i/8))
	}
	TEXT("splitAVX2", NOSPLIT, "func(even, odd, src *byte, n int)")
	Doc("splitAVX2 makes n bytes of each plane, n being a positive multiple of 32. It reads the pair before src.")
	Pragma("noescape")
	even, odd, src, n := pointer("even"), pointer("odd"), pointer("src"), Load(Param("n"), GP64())
	at, order, bias := GP64(), YMM(), YMM()
	VBROADCASTI128(table, order)
	VPCMPEQB(bias, bias, bias)
	VPSLLW(U8(15), bias, bias)
	VPACKSSWB(bias, bias, bias) // 0x80 in every byte
	XORQ(at, at)
	Label("loop")
	halves := [2]reg.VecVirtual{YMM(), YMM()}
	for i, x := range halves {
		VPXOR(src.Idx(at, 2).Offset(i*vectorBytes), bias, x)
		VPSUBB(src.Idx(at, 2).Offset(i*vectorBytes-2), x, x)
		VPSHUFB(order, x, x)
	}
	for i, unpack := range []func(...Op){VPUNPCKLQDQ, VPUNPCKHQDQ} {
		x := YMM()
		unpack(halves[1], halves[0], x)
		VPERMQ(U8(0b11_01_10_00), x, x)
		VMOVDQU(x, []Mem{even, odd}[i].Idx(at, 1))
	}
	ADDQ(U8(vectorBytes), at)
	CMPQ(at, n)
	JB(LabelRef("loop"))
	VZEROUPPER()
	RET()
}

// accumulate writes a running sum over as many whole pixels a turn as fit 16
// bytes. The caller's masks, a prefixMasks, hold the size of a pixel.
func accumulate(bits int, add func(...Op)) {
	const vectorBytes, shifts = 16, 4
	name := fmt.Sprintf("accumulate%dAVX", bits)
	TEXT(name, NOSPLIT, "func(b *byte, turns, step int, masks *byte)")
	Doc(name + " sums turns times step bytes in place. It reads step+16 bytes more, and rewrites some.")
	Pragma("noescape")
	b, turns, step, masks := pointer("b"), Load(Param("turns"), GP64()), Load(Param("step"), GP64()), pointer("masks")
	var mask [shifts + 1]reg.VecVirtual
	for i := range mask {
		mask[i] = XMM()
		VMOVDQU(masks.Offset(i*vectorBytes), mask[i])
	}
	carry, next, x, moved := XMM(), XMM(), XMM(), XMM()
	VPXOR(carry, carry, carry)
	VMOVDQU(b, next)
	Label("loop")
	VMOVDQA(next, x)
	VMOVDQU(b.Idx(step, 1), next) // ahead of the store, which it overlaps
	for _, shift := range mask[:shifts] {
		VPSHUFB(shift, x, moved)
		add(moved, x, x)
	}
	VPSHUFB(mask[shifts], x, moved)
	add(carry, x, x)
	add(moved, carry, carry)
	VMOVDQU(x, b)
	ADDQ(step, b.Base)
	DECQ(turns)
	JNZ(LabelRef("loop"))
	RET()
}
