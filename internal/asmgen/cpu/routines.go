package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"

	"github.com/imgconv/imgconv/internal/kernel"
	"github.com/imgconv/imgconv/internal/sample"
)

// A routine is a loop that loads vectors, changes them and stores them.
type routine struct {
	name     string
	from, to layout
	// prepare writes what precedes the loop, and returns what writes its body.
	prepare func(u *unit) body
	doc     string
}

// A body changes x in place.
type body func(x vector)

const (
	halfDoc     = "rounds to halves. Operands: least size that saturates, nodata, fill, NaN if NaN is nodata."
	factorDoc   = "multiplies and " + halfDoc + " Then the size to saturate to, and the factor."
	unsignedDoc = "scales and rounds to integers. Operand: the greatest code."
	estimateDoc = "scales and rounds, and leaves NaN where in doubt. Operands: the terms."
	frexpDoc    = "splits src into mantissas in dst and exponents in third."
	packDoc     = "packs to unit16. Operand: the bias."
)

var routines = []routine{
	{"scaleU16ToHalf", unsigned, halves, scaleUnsigned, "multiplies. Operands: factor, ceiling."},
	{"scaleI16ToHalf", signed, halves, scaleSigned, "multiplies, reading -32768 as -32767. Operand: factor."},
	{"keepU16ToHalf", unsigned, halves, keepUnsigned, halfDoc},
	{"keepI16ToHalf", signed, halves, keepSigned, halfDoc},
	{"floatToHalf", floats, halves, saturate, factorDoc},
	{"nodataToHalf", floats, halves, fillAndSaturate, factorDoc},
	{"halfToFloat", halves, floats, func(*unit) body { return func(vector) {} }, "widens."},
	{"scaleToFloat", unsigned, floats, divide, "divides. Operands: ceiling, greatest number read."},
	{"halfToUnsigned", halves, unsigned, toUnsigned, unsignedDoc},
	{"floatToUnsigned", floats, unsigned, toUnsigned, unsignedDoc},
	{"halfToOctet", halves, octets, toUnsigned, unsignedDoc},
	{"floatToOctet", floats, octets, toUnsigned, unsignedDoc},
	{"packNearest", words, words, packNearest, "packs 16 bits to the nearest unit16."},
	{"packTruncated", words, words, packTruncated, "packs 16 bits to unit16, rounding down."},
	{"packHalf", halves, unsigned, packFloat, packDoc},
	{"packFloat", floats, unsigned, packFloat, packDoc},
	{"unpack", unsigned, unsigned, unpack, "takes unit16 to 16 bits."},
	{"premultiply", floats, floats, premultiply, "multiplies dst by src."},
	{"unpremultiply", floats, floats, sparingClear(VDIVPS), "divides dst by src, where that is not zero."},
	{"premultiplySparing", floats, floats, sparingClear(VMULPS), "multiplies dst by src, where that is not zero."},
	{"estimateFloat", widened, widened, estimate, estimateDoc},
	{"estimateDouble", doubles, widened, estimate, estimateDoc},
	{"wholeToWord", floats, unsigned, wholeToWord, "clamps whole numbers, and keeps 16 bits. Operands: the least, the greatest."},
	{"frexp32", floats, floats, frexp(single), frexpDoc},
	{"frexp64", doubles, doubles, frexp(double), frexpDoc},
	{"cbrt", floats, floats, cbrt, "takes cube roots."},
	{"cbrtWithToe", floats, floats, cbrtWithToe, "takes cube roots as CIELAB does."},
	{"cube", floats, floats, cube, "cubes."},
	{"cubeWithToe", floats, floats, cubeWithToe, "cubes as CIELAB does."},
	{"matrix", floats, floats, mix, "mixes dst, src and third in place. Operands: the rows."},
	{"curve", floats, floats, curve, "evaluates a spline. Operands: its segments."},
}

func scaleUnsigned(u *unit) body {
	factor, ceiling, above := u.operand(0), u.operand(1), u.counter(kernel.AboveScale)
	return func(x vector) {
		above(u.where(x, greater, ceiling))
		VMULPS(factor, x, x)
	}
}

func scaleSigned(u *unit) body {
	factor, least := u.operand(0), u.float(-math.MaxInt16)
	return func(x vector) {
		VMAXPS(least, x, x)
		VMULPS(factor, x, x)
	}
}

func keepSigned(u *unit) body {
	nodata, fill := u.operand(1), u.operand(2)
	belowHalf := u.bits(1<<13 - 1) // the mantissa bits that a half lacks
	missing, inexact := u.counter(kernel.Missing), u.counter(kernel.Inexact)
	return func(x vector) {
		absent := u.where(x, equal, nodata)
		missing(absent)
		inexact(u.andNot(u.hasAny(x, belowHalf), absent))
		u.replace(x, absent, fill)
	}
}

// keepUnsigned also saturates, which no signed number needs.
func keepUnsigned(u *unit) body {
	limit, nodata, fill, top := u.operand(0), u.operand(1), u.operand(2), u.float(sample.MaxHalf)
	belowHalf := u.bits(1<<13 - 1)
	missing, overflowed, inexact := u.counter(kernel.Missing), u.counter(kernel.Overflowed), u.counter(kernel.Inexact)
	return func(x vector) {
		absent, over := u.where(x, equal, nodata), u.where(x, atLeast, limit)
		missing(absent)
		overflowed(u.andNot(over, absent))
		inexact(u.andNot(u.hasAny(x, belowHalf), u.or(absent, over)))
		VMINPS(top, x, x)
		u.replace(x, absent, fill)
	}
}

func saturate(u *unit) body {
	limit, infinity, top := u.operand(0), u.float(float32(math.Inf(1))), u.operand(4)
	factor, sign, overflowed := u.operand(5), u.bits(1<<31), u.counter(kernel.Overflowed)
	return func(x vector) {
		size, saturated := u.vector(), u.vector()
		VANDNPS(x, sign, size)
		over := u.and(u.where(size, atLeast, limit), u.where(size, less, infinity))
		overflowed(over)
		VANDPS(x, sign, saturated)
		VORPS(top, saturated, saturated)
		u.replace(x, over, saturated)
		VMULPS(factor, x, x)
	}
}

// fillAndSaturate can fill first, because the fill is a half and cannot overflow.
func fillAndSaturate(u *unit) body {
	nodata, fill, missing := u.operand(1), u.operand(2), u.counter(kernel.Missing)
	nanIsNodata := u.where(u.operand(3), unordered, u.bits(0))
	rest := saturate(u)
	return func(x vector) {
		absent := u.or(u.where(x, equal, nodata), u.and(u.where(x, unordered, x), nanIsNodata))
		missing(absent)
		u.replace(x, absent, fill)
		rest(x)
	}
}

func divide(u *unit) body {
	ceiling, greatest, above := u.operand(0), u.operand(1), u.counter(kernel.AboveScale)
	return func(x vector) {
		above(u.where(x, greater, ceiling))
		VMINPS(greatest, x, x)
		VDIVPS(ceiling, x, x)
	}
}

// clamp takes NaN to lo.
func clamp(u *unit, lo, hi vector) body {
	clamped, notANumber := u.counter(kernel.Clamped), u.counter(kernel.NotANumber)
	return func(x vector) {
		notANumber(u.where(x, unordered, x))
		clamped(u.or(u.where(x, less, lo), u.where(x, greater, hi)))
		VMAXPS(lo, x, x) // of a NaN and a number, gives the operand written first
		VMINPS(hi, x, x)
	}
}

func toUnsigned(u *unit) body {
	// Floats near this one are a whole number apart, so adding it rounds.
	top, rounder, hi := u.operand(0), u.float(1.5*(1<<23)), u.vector()
	VADDPS(top, rounder, hi)
	limit := clamp(u, rounder, hi)
	return func(x vector) {
		VFMADD213PS(rounder, top, x)
		limit(x)
		VPSUBD(rounder, x, x)
	}
}

func packFloat(u *unit) body {
	bias, one := u.operand(0), u.float(1)
	limit := clamp(u, u.bits(0), one)
	return func(x vector) {
		limit(x)
		VADDPS(bias, x, x)
		VPSUBD(one, x, x)
		VPSRLD(U8(8), x, x)
	}
}

func packNearest(u *unit) body {
	zero := u.bits(0)
	return func(x vector) { VPAVGW(zero, x, x) }
}

// packTruncated halves, except that 65535 gives 32768: only there is v - 32767 greater.
func packTruncated(u *unit) body {
	offset := u.bits(0x7fff7fff)
	return func(x vector) {
		lowered := u.vector()
		VPSUBUSW(offset, x, lowered)
		VPSRLW(U8(1), x, x)
		VPMAXUW(lowered, x, x)
	}
}

// unpack rounds once: the fused c * (65535/32768) + 2^23 has the result in its low bits.
func unpack(u *unit) body {
	one, factor, rounder := u.float(sample.UnitOne), u.float(float32(math.MaxUint16)/sample.UnitOne), u.float(1<<23)
	above := u.counter(kernel.AboveScale)
	return func(x vector) {
		above(u.where(x, greater, one))
		VMINPS(one, x, x)
		VFMADD213PS(rounder, factor, x)
		VPSUBD(rounder, x, x)
	}
}

func premultiply(u *unit) body {
	zero, erased := u.bits(0), u.counter(kernel.Erased)
	return func(alpha vector) {
		colour := u.load(u.destination)
		erased(u.and(u.where(alpha, equal, zero), u.where(colour, differs, zero)))
		VMULPS(colour, alpha, alpha)
	}
}

// sparingClear applies alpha to colour, reading zero as one.
func sparingClear(instruction func(...Op)) func(*unit) body {
	return func(u *unit) body {
		zero, one := u.bits(0), u.float(1)
		return func(alpha vector) {
			u.replace(alpha, u.where(alpha, equal, zero), one)
			instruction(alpha, u.load(u.destination), alpha)
		}
	}
}
