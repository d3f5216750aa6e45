// Command deflate writes the inner loops of codec/internal/deflate: coding
// literals, and comparing bytes with earlier ones.
package main

//go:generate go run . -pkg deflate -out ../../../codec/internal/deflate/loops_amd64.s -stubs ../../../codec/internal/deflate/loops_amd64.go

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	vectorBytes = 64
	// maxPut is how many bits fit in a word beside seven pending ones.
	maxPut = 56
)

func main() {
	literalsBMI2()
	literalsAVX512()
	equalBits()
	Generate()
}

func pointer(name string) Mem { return Mem{Base: Load(Param(name), GP64())} }

// A writer is the state of a bitWriter, in registers.
type writer struct {
	out            Mem
	pending, count reg.GPVirtual
}

func beginLiterals(name, tables, doc string) writer {
	TEXT(name, NOSPLIT, "func(out *byte, pending, count uint64, src *byte, n int, "+tables+") (written int, newPending, newCount uint64)")
	Doc(name + " " + doc)
	Pragma("noescape")
	w := writer{pointer("out"), GP64(), GP64()}
	Load(Param("pending"), w.pending)
	Load(Param("count"), w.count)
	return w
}

func (w writer) add(code Op) {
	shifted := GP64()
	SHLXQ(w.count, code, shifted)
	ORQ(shifted, w.pending)
}

func (w writer) flush() {
	whole := GP64()
	MOVQ(w.pending, w.out)
	MOVQ(w.count, whole)
	ANDQ(U8(maxPut), whole)
	SHRXQ(whole, w.pending, w.pending)
	SHRQ(U8(3), whole)
	ADDQ(whole, w.out.Base)
	ANDQ(U8(7), w.count)
}

func (w writer) finish() {
	SUBQ(pointer("out").Base, w.out.Base)
	Store(w.out.Base, ReturnIndex(0))
	Store(w.pending, ReturnIndex(1))
	Store(w.count, ReturnIndex(2))
	RET()
}

func literalsBMI2() {
	w := beginLiterals("literalsBMI2", "codes *uint16, lengths *uint8", "codes n bytes, n being a positive multiple of 4.")
	src, n, codes, lengths := pointer("src"), Load(Param("n"), GP64()), pointer("codes"), pointer("lengths")
	Label("loop")
	for i := range 4 {
		symbol, code := GP64(), GP64()
		MOVBQZX(src.Offset(i), symbol)
		MOVWQZX(codes.Idx(symbol, 2), code)
		w.add(code)
		ADDB(lengths.Idx(symbol, 1), w.count.As8L())
	}
	w.flush()
	ADDQ(U8(4), src.Base)
	SUBQ(U8(4), n)
	JA(LabelRef("loop"))
	w.finish()
}

// A group holds a string of bits and its length in each lane.
type group struct{ code, length reg.VecVirtual }

// apply returns a new vector, the result of an instruction.
func apply(instruction func(...Op), operands ...Op) reg.VecVirtual {
	result := ZMM()
	instruction(append(operands, result)...)
	return result
}

// masked returns the live bytes of x, and zero for the others.
func masked(x Op, live reg.OpmaskVirtual) reg.VecVirtual {
	result := ZMM()
	VMOVDQU8_Z(x, live, result)
	return result
}

func broadcast(value uint64) reg.VecVirtual {
	r := GP64()
	MOVQ(U64(value), r)
	return apply(VPBROADCASTQ, r)
}

func literalsAVX512() {
	w := beginLiterals("literalsAVX512", "tables *[3][256]byte", "codes n bytes, n being positive, from tables of low bytes, high bytes and lengths.")
	src, n, memory := pointer("src"), Load(Param("n"), GP64()), pointer("tables")
	var tables [12]reg.VecVirtual
	for i := range tables {
		tables[i] = apply(VMOVDQU64, memory.Offset(i*vectorBytes))
	}
	zero, limit := broadcast(0), broadcast(maxPut)
	low16, low32 := broadcast(0x0000ffff0000ffff), broadcast(0xffffffff)
	live, spill := K(), AllocLocal(4*vectorBytes)
	KXNORQ(reg.K0, reg.K0, live)

	Label("loop")
	CMPQ(n, U8(vectorBytes))
	JAE(LabelRef("whole"))
	tail := GP64()
	MOVQ(I32(-1), tail)
	BZHIQ(n, tail, tail)
	KMOVQ(tail, live)
	Label("whole")
	symbols := masked(src, live)
	low, high, length := lookUp(symbols, tables[:4], live), lookUp(symbols, tables[4:8], live), lookUp(symbols, tables[8:], live)

	// Unpacking parts each 16 symbols into two eights, and the next unpacking
	// puts those back in order: the first four of each, and the last four.
	a := fours(group{apply(VPUNPCKLBW, high, low), apply(VPUNPCKLBW, zero, length)}, low16, low32)
	b := fours(group{apply(VPUNPCKHBW, high, low), apply(VPUNPCKHBW, zero, length)}, low16, low32)
	first := group{apply(VPUNPCKLQDQ, b.code, a.code), apply(VPUNPCKLQDQ, b.length, a.length)}
	last := group{apply(VPUNPCKHQDQ, b.code, a.code), apply(VPUNPCKHQDQ, b.length, a.length)}

	total, long := apply(VPADDQ, first.length, last.length), K()
	VPCMPGTQ(limit, total, long)
	KORTESTB(long, long)
	JNZ(LabelRef("long"))
	w.putLanes(spill, group{apply(VPORQ, first.code, apply(VPSLLVQ, first.length, last.code)), total})
	JMP(LabelRef("next"))
	Label("long")
	w.putLanes(spill, first, last)
	Label("next")
	ADDQ(U8(vectorBytes), src.Base)
	SUBQ(U8(vectorBytes), n)
	JG(LabelRef("loop"))
	VZEROUPPER()
	w.finish()
}

// lookUp maps bytes through a table of four vectors, and dead bytes to zero.
func lookUp(symbols reg.VecVirtual, table []reg.VecVirtual, live reg.OpmaskVirtual) reg.VecVirtual {
	upper := K()
	VPMOVB2M(symbols, upper)
	x := apply(VMOVDQA64, symbols)
	VPERMI2B(table[3], table[2], upper, x)
	KNOTQ(upper, upper)
	VPERMI2B(table[1], table[0], upper, x)
	return masked(x, live)
}

// fours joins the codes in 16-bit lanes into one string for each 64-bit lane.
func fours(g group, low16, low32 reg.VecVirtual) group {
	join := func(low reg.VecVirtual, bits U8, right, left func(...Op)) {
		length := apply(VPANDQ, low, g.length)
		second := apply(left, length, apply(right, bits, g.code))
		VPTERNLOGQ(U8(0xf8), low, g.code, second) // second | code&low
		g = group{second, apply(VPADDD, length, apply(right, bits, g.length))}
	}
	join(low16, 16, VPSRLD, VPSLLVD)
	join(low32, 32, VPSRLQ, VPSLLVQ)
	return g
}

// putLanes writes the first lane of each group, then the second, and so on.
func (w writer) putLanes(spill Mem, groups ...group) {
	for i, g := range groups {
		VMOVDQU64(g.code, spill.Offset(2*i*vectorBytes))
		VMOVDQU64(g.length, spill.Offset((2*i+1)*vectorBytes))
	}
	for lane := 0; lane < vectorBytes; lane += 8 {
		for i := range groups {
			w.add(spill.Offset(2*i*vectorBytes + lane))
			ADDQ(spill.Offset((2*i+1)*vectorBytes+lane), w.count)
			w.flush()
		}
	}
}

func equalBits() {
	TEXT("equalBitsAVX2", NOSPLIT, "func(dst *uint64, words int, a, b *byte)")
	Doc("equalBitsAVX2 fills a positive number of words with a bit for each byte: whether a and b agree.")
	Pragma("noescape")
	dst, words, a, b := pointer("dst"), Load(Param("words"), GP64()), pointer("a"), pointer("b")
	Label("loop")
	for half := range 2 {
		x, mask := YMM(), GP32()
		VMOVDQU(a.Offset(32*half), x)
		VPCMPEQB(b.Offset(32*half), x, x)
		VPMOVMSKB(x, mask)
		MOVL(mask, dst.Offset(4*half))
	}
	ADDQ(U8(vectorBytes), a.Base)
	ADDQ(U8(vectorBytes), b.Base)
	ADDQ(U8(8), dst.Base)
	DECQ(words)
	JNZ(LabelRef("loop"))
	VZEROUPPER()
	RET()
}
