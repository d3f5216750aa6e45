package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"

	"github.com/imgconv/imgconv/internal/kernel"
)

// widened floats are doubles while they are in a vector.
var widened = layout{4, 8, func(from Mem, x vector) { VCVTPS2PD(from, x) }, storeSingles}

func storeSingles(u *unit, x vector, to Mem) {
	if u.wide() {
		narrow := YMM()
		VCVTPD2PS(x, narrow)
		VMOVUPS(narrow, to)
		return
	}
	narrow := XMM()
	VCVTPD2PSY(x, narrow)
	VMOVUPS(narrow, to)
}

// estimate follows the method of that name in package cpu, which explains it.
func estimate(u *unit) body {
	const termBytes = 64
	u.precision = double
	next := u.operands
	term := func() (at Mem) {
		at, next = next, next.Offset(termBytes)
		return at
	}
	factor, offset, doubt, offsetDoubt := term(), term(), term(), term()
	exponent, leastBase, reach, rounder := term(), term(), term(), term()
	nodata, top, avoidLo, avoidHi := term(), term(), term(), term()
	sign, doubtful := u.constant(1<<63), u.counter(kernel.NotANumber)
	size := func(x vector) vector { return u.apply(VANDPS, x, u.constant(1<<63-1)) }
	return func(x vector) {
		product := u.apply(VMULPD, x, factor)
		y, margin := u.apply(VADDPD, product, offset), u.apply(VADDPD, u.apply(VMULPD, size(product), doubt), offsetDoubt)
		base := u.apply(VMAXPD, u.apply(VANDPS, y, exponent), leastBase)
		large := u.apply(VMULPD, base, rounder)
		r := u.apply(VORPS, u.apply(VSUBPD, u.apply(VADDPD, y, large), large), u.apply(VANDPS, y, sign))
		sure := u.where(u.apply(VADDPD, size(u.apply(VSUBPD, y, r)), margin), less, u.apply(VMULPD, base, reach))
		sure = u.and(sure, u.and(u.where(size(y), atLeast, margin), u.where(size(r), atMost, top)))
		avoided := u.or(u.where(x, equal, nodata), u.and(u.where(r, atLeast, avoidLo), u.where(r, atMost, avoidHi)))
		loadWhole(u.constant(math.Float64bits(math.NaN())), x)
		u.replace(x, u.andNot(sure, avoided), r)
		doubtful(u.where(x, unordered, x))
	}
}

func wholeToWord(u *unit) body {
	limit, low := clamp(u, u.operand(0), u.operand(1)), u.bits(math.MaxUint16)
	return func(x vector) {
		limit(x)
		VCVTPS2DQ(x, x)
		VANDPS(low, x, x)
	}
}
