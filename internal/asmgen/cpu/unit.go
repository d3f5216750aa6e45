package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/imgconv/imgconv/internal/kernel"
)

type (
	vector = reg.VecVirtual
	// A mask is a vector in AVX2 and an opmask register in AVX-512.
	mask = reg.Register
)

type instructionSet struct {
	name  string
	bytes int // in a vector
}

// A unit writes one routine, and hides all that differs between the widths.
type unit struct {
	instructionSet
	streaming                  bool // stores go past the cache
	precision                  precision
	operands                   Mem
	source, destination, third Mem // of the vector in hand
	counters                   []counter
	minusOne                   vector
}

// thirdSize is the size of a sample in the lane that some routines have beside dst and src.
const thirdSize = 4

func (u *unit) openThird() { u.third.Base = Load(Param("third"), GP64()) }

func (u *unit) wide() bool { return u.bytes == 64 }

func (u *unit) vector() vector {
	if u.wide() {
		return ZMM()
	}
	return YMM()
}

func (u *unit) mask() mask {
	if u.wide() {
		return K()
	}
	return YMM()
}

func (u *unit) load(from Mem) vector {
	v := u.vector()
	loadWhole(from, v)
	return v
}

// apply returns the result of an instruction, and takes operands in reading order.
func (u *unit) apply(instruction func(...Op), a vector, b Op) vector {
	result := u.vector()
	instruction(b, a, result)
	return result
}

func (u *unit) operand(i int) vector {
	v := u.vector()
	VBROADCASTSS(u.operands.Offset(4*i), v)
	return v
}

func (u *unit) bits(pattern uint32) vector {
	word, v := GP32(), u.vector()
	MOVL(U32(pattern), word)
	VMOVD(word, v.AsX())
	VPBROADCASTD(v.AsX(), v)
	return v
}

func (u *unit) float(x float32) vector { return u.bits(math.Float32bits(x)) }

// A predicate is an immediate of VCMPPS. Of NaN, only differs and unordered hold.
type predicate uint8

const (
	equal     predicate = 0x00
	unordered predicate = 0x03
	differs   predicate = 0x04
	less      predicate = 0x11
	atMost    predicate = 0x12
	atLeast   predicate = 0x1d
	greater   predicate = 0x1e
)

func (u *unit) where(a vector, p predicate, b Op) mask {
	m := u.mask()
	u.precision.compare(U8(p), b, a, m)
	return m
}

// hasAny holds where x has any of the bits, which do not include the sign.
func (u *unit) hasAny(x, bits vector) mask {
	m := u.mask()
	if u.wide() {
		VPTESTMD(bits, x, m)
		return m
	}
	zero := u.vector()
	VPXOR(zero, zero, zero)
	VPAND(bits, x, m)
	VPCMPGTD(zero, m, m)
	return m
}

func (u *unit) and(a, b mask) mask    { return u.combine(VANDPS, KANDW, a, b) }
func (u *unit) or(a, b mask) mask     { return u.combine(VORPS, KORW, a, b) }
func (u *unit) andNot(a, b mask) mask { return u.combine(VANDNPS, KANDNW, a, b) }

func (u *unit) combine(narrow func(...Op), wide func(a, b, result Op), a, b mask) mask {
	m := u.mask()
	if u.wide() {
		wide(a, b, m)
	} else {
		narrow(a, b, m)
	}
	return m
}

// replace sets x to y where m holds.
func (u *unit) replace(x vector, m mask, y Op) {
	if u.wide() {
		u.precision.blend(y, x, m, x)
	} else {
		VBLENDVPS(m, y, x, x)
	}
}

// A counter counts an event in each element, until the routine ends.
type counter struct {
	event kernel.Event
	sums  vector
}

// counter returns the function that counts event where a mask holds.
func (u *unit) counter(event kernel.Event) func(mask) {
	sums := u.bits(0)
	u.counters = append(u.counters, counter{event, sums})
	subtract := VPSUBD
	if u.precision.bytes == 8 { // the upper halves stay 0, and so add nothing
		subtract = VPSUBQ
	}
	if !u.wide() {
		return func(m mask) { subtract(m, sums, sums) }
	}
	if u.minusOne == nil {
		u.minusOne = u.bits(math.MaxUint32)
	}
	return func(m mask) { subtract(u.minusOne, sums, m, sums) }
}

func (u *unit) flushCounters() {
	for _, c := range u.counters {
		upper, total := YMM(), GP64()
		if u.wide() {
			VEXTRACTI64X4(U8(1), c.sums, upper)
			VPADDD(upper, c.sums.AsY(), c.sums.AsY())
		}
		sum := upper.AsX()
		VEXTRACTI128(U8(1), c.sums.AsY(), sum)
		VPADDD(c.sums.AsX(), sum, sum)
		VPHADDD(sum, sum, sum)
		VPHADDD(sum, sum, sum)
		VMOVD(sum, total.As32())
		ADDQ(total, Mem{Base: Load(Param("counts"), GP64()), Disp: 8 * int(c.event)})
	}
}

// A layout moves samples between memory and the elements of a vector.
type layout struct {
	size, element int // bytes in each place
	load          func(from Mem, x vector)
	store         func(u *unit, x vector, to Mem)
}

const toNearestEven = U8(0)

var (
	// words stay 16 bits wide.
	words   = layout{2, 2, loadWhole, storeWhole}
	floats  = layout{4, 4, loadWhole, storeWhole}
	doubles = layout{8, 8, loadWhole, storeWhole}
	octets  = layout{1, 4, nil, storeOctets}
	halves  = layout{
		2, 4,
		func(from Mem, x vector) { VCVTPH2PS(from, x) },
		storeHalves,
	}
	// unsigned samples are loaded as floats, and stored from 32-bit integers.
	unsigned = layout{2, 4, func(from Mem, x vector) { VPMOVZXWD(from, x); VCVTDQ2PS(x, x) }, storeNarrowed}
	signed   = layout{2, 4, func(from Mem, x vector) { VPMOVSXWD(from, x); VCVTDQ2PS(x, x) }, nil}
)

func loadWhole(from Mem, x vector) { VMOVUPS(from, x) }

func storeWhole(u *unit, x vector, to Mem) {
	if u.streaming {
		VMOVNTPS(x, to)
		return
	}
	VMOVUPS(x, to)
}

func storeHalves(u *unit, x vector, to Mem) {
	narrow := XMM()
	if u.wide() {
		narrow = YMM()
	}
	VCVTPS2PH(toNearestEven, x, narrow)
	storeWhole(u, narrow, to)
}

func storeNarrowed(u *unit, x vector, to Mem) {
	if u.wide() {
		narrow := YMM()
		VPMOVDW(x, narrow)
		storeWhole(u, narrow, to)
		return
	}
	storeWhole(u, packWords(x), to)
}

func storeOctets(u *unit, x vector, to Mem) {
	if u.wide() {
		VPMOVDB(x, to)
		return
	}
	packed := packWords(x)
	VPACKUSWB(packed, packed, packed)
	VMOVQ(packed, to)
}

// packWords narrows the elements of an AVX2 vector to 16 bits.
func packWords(x vector) vector {
	packed := XMM()
	VEXTRACTI128(U8(1), x, packed)
	VPACKUSDW(packed, x.AsX(), packed)
	return packed
}
