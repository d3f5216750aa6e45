package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A group is a vector of bit strings, and a vector of their lengths.
type group struct{ code, length reg.VecVirtual }

// apply emits an instruction, and returns the new vector that holds its result.
func apply(instruction func(...Op), operands ...Op) reg.VecVirtual {
	result := ZMM()
	instruction(append(operands, result)...)
	return result
}

// masked returns x with zero in the bytes that live does not select.
func masked(x Op, live reg.OpmaskVirtual) reg.VecVirtual {
	result := ZMM()
	VMOVDQU8_Z(x, live, result)
	return result
}

// constantVector declares a vector of 64-bit values as read-only data.
func constantVector(name string, values ...uint64) Mem {
	memory := GLOBL(name, RODATA|NOPTR)
	for i, value := range values {
		DATA(8*i, U64(value))
	}
	return memory
}

func broadcast(value uint64) reg.VecVirtual {
	r := GP64()
	MOVQ(U64(value), r)
	return apply(VPBROADCASTQ, r)
}

// A vectorWriter is a bit writer whose state is in vectors. The pending bits are in the
// last element of one, and their count, modulo 8, is in every element of another.
type vectorWriter struct {
	out                                         Mem
	pending, count                              reg.VecVirtual
	dealt                                       Mem
	tables                                      [12]reg.VecVirtual
	zero, ones, seven, wholeBytes, low16, low32 reg.VecVirtual
}

func literalsAVX512() {
	w := beginLiterals("literalsAVX512", "tables *[3][256]byte", "codes n bytes, n being positive, from tables of low bytes, high bytes and lengths.")
	src, n, tables := pointer("src"), Load(Param("n"), GP64()), pointer("tables")
	v := vectorWriter{
		out: w.out, pending: apply(VPBROADCASTQ, w.pending), count: apply(VPBROADCASTQ, w.count),
		zero: broadcast(0), ones: broadcast(1<<64 - 1), seven: broadcast(7), wholeBytes: broadcast(maxPut),
		dealt: constantVector("dealt", 0, 4, 1, 5, 2, 6, 3, 7),
		low16: broadcast(0x0000ffff0000ffff), low32: broadcast(0xffffffff),
	}
	for i := range v.tables {
		v.tables[i] = apply(VMOVDQU64, tables.Offset(i*vectorBytes))
	}
	CMPQ(n, U8(vectorBytes))
	JBE(LabelRef("tail"))
	Label("loop")
	v.putVector(apply(VMOVDQU64, src))
	ADDQ(U8(vectorBytes), src.Base)
	SUBQ(U8(vectorBytes), n)
	CMPQ(n, U8(vectorBytes))
	JA(LabelRef("loop"))
	Label("tail")
	v.putTail(src, n)
	VPANDQ(v.seven, v.count, v.count)
	VMOVQ(v.count.AsX(), w.count)
	VMOVQ(v.pending.AsX(), w.pending)
	VZEROUPPER()
	w.finish()
}

// putVector writes the codes of 64 symbols. It packs eight codes into each 64-bit
// element if they fit, and otherwise four.
func (v vectorWriter) putVector(symbols reg.VecVirtual) {
	a, b := v.fours(symbols, nil)
	pick := func(order Mem) group {
		g := group{apply(VMOVDQU64, order), apply(VMOVDQU64, order)}
		VPERMI2Q(b.code, a.code, g.code)
		VPERMI2Q(b.length, a.length, g.length)
		return g
	}
	even, odd := pick(constantVector("even", 0, 2, 4, 6, 8, 10, 12, 14)), pick(constantVector("odd", 1, 3, 5, 7, 9, 11, 13, 15))
	total, long := apply(VPADDQ, even.length, odd.length), K()
	VPCMPGTQ(v.wholeBytes, total, long)
	KORTESTB(long, long)
	JNZ(LabelRef("long"))
	v.put(group{apply(VPORQ, even.code, apply(VPSLLVQ, even.length, odd.code)), total}, 1, nil)
	JMP(LabelRef("next"))
	Label("long")
	v.put(a, 2, nil)
	v.put(b, 2, nil)
	Label("next")
}

// putTail writes 1 to 64 symbols, and leaves the pending bits in every element.
func (v vectorWriter) putTail(src Mem, n reg.Register) {
	mask, live := GP64(), K()
	MOVQ(I32(-1), mask)
	BZHIQ(n, mask, mask)
	KMOVQ(mask, live)
	a, b := v.fours(masked(src, live), live)
	DECQ(n)
	SHRQ(U8(2), n)
	lastElement := apply(VPBROADCASTQ, n) // A permutation takes this index modulo 8.
	CMPQ(n, U8(8))
	JB(LabelRef("last"))
	v.put(a, 2, nil)
	VMOVDQA64(b.code, a.code)
	VMOVDQA64(b.length, a.length)
	Label("last")
	v.put(a, 2, lastElement)
}

// put writes the bit strings of g one after another. A string may start within a byte,
// which it then shares with at most reach strings before it. The elements after
// lastElement must be empty.
func (v vectorWriter) put(g group, reach int, lastElement reg.VecVirtual) {
	sums := g.length
	for elements := 1; elements < 8; elements *= 2 {
		sums = apply(VPADDQ, sums, apply(VALIGNQ, U8(8-elements), v.zero, sums))
	}
	start := apply(VPANDQ, v.seven, apply(VPADDQ, v.count, apply(VPSUBQ, g.length, sums)))
	VPADDQ(apply(VPERMQ, sums, v.seven), v.count, v.count)
	whole := apply(VPANDQ, v.wholeBytes, apply(VPADDQ, start, g.length))
	placed := apply(VPSLLVQ, start, g.code)
	leftOver := func(x reg.VecVirtual) reg.VecVirtual { return apply(VPSRLVQ, whole, x) }
	carry := func(rest, pending reg.VecVirtual) reg.VecVirtual {
		return apply(VPORQ, placed, apply(VALIGNQ, U8(7), pending, rest))
	}
	rest := leftOver(placed)
	words := carry(rest, v.pending)
	if reach == 2 {
		words = carry(leftOver(words), v.pending)
	}
	switch {
	case lastElement != nil:
		rest = apply(VPERMQ, leftOver(words), lastElement)
	case reach == 2:
		rest = leftOver(carry(rest, v.zero)) // This avoids a dependency on the previous put.
	}
	VMOVDQA64(rest, v.pending)

	beyond, full, n := apply(VPSLLVQ, whole, v.ones), K(), GP64()
	VPTESTNMB(beyond, beyond, full)
	VPCOMPRESSB(words, full, words)
	VMOVDQU64(words, v.out)
	KMOVQ(full, n)
	POPCNTQ(n, n)
	ADDQ(n, v.out.Base)
}

// fours looks up the codes of the first and the last 32 symbols, and packs four into
// each 64-bit element. If live is given, the symbols that it does not select take no
// bits.
func (v vectorWriter) fours(symbols reg.VecVirtual, live reg.OpmaskVirtual) (a, b group) {
	upper, lower := K(), K()
	var parts [3]reg.VecVirtual
	// The unpack instructions take eight bytes from each sixteen, so the symbols are
	// first permuted to come out in order.
	symbols = apply(VPERMQ, symbols, apply(VMOVDQU64, v.dealt))
	VPMOVB2M(symbols, upper)
	KNOTQ(upper, lower)
	if live != nil {
		flags := ZMM()
		VPMOVM2B(live, flags)
		live = K()
		VPMOVB2M(apply(VPERMQ, flags, apply(VMOVDQU64, v.dealt)), live)
	}
	for i := range parts {
		table := v.tables[4*i:]
		parts[i] = apply(VMOVDQA64, symbols)
		VPERMI2B(table[3], table[2], upper, parts[i])
		VPERMI2B(table[1], table[0], lower, parts[i])
		if live != nil {
			parts[i] = masked(parts[i], live)
		}
	}
	half := func(unpack func(...Op)) group {
		g := group{apply(unpack, parts[1], parts[0]), apply(unpack, v.zero, parts[2])}
		return g.joinPairs(v.low16, 16, VPSRLD, VPSLLVD).joinPairs(v.low32, 32, VPSRLQ, VPSLLVQ)
	}
	return half(VPUNPCKLBW), half(VPUNPCKHBW)
}

// joinPairs concatenates the bit strings of neighbouring elements, each that many bits
// wide, into one element twice as wide.
func (g group) joinPairs(low reg.VecVirtual, bits U8, right, left func(...Op)) group {
	length := apply(VPANDQ, low, g.length)
	second := apply(left, length, apply(right, bits, g.code))
	VPTERNLOGQ(U8(0xf8), low, g.code, second) // This computes second | code&low.
	return group{second, apply(VPADDD, length, apply(right, bits, g.length))}
}
