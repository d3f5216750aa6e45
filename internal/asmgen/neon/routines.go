package main

import (
	"math"

	"github.com/imgconv/imgconv/internal/kernel"
	"github.com/imgconv/imgconv/internal/sample"
)

// A routine takes the operands of its namesake for amd64.
type routine struct {
	name     string
	from, to layout
	body     body
}

// A body returns what x becomes, and may change x.
type body func(u *unit, x *vector) *vector

var routines = []routine{
	{"scaleU16ToHalf", unsigned, halves, scaleUnsigned},
	{"scaleI16ToHalf", signed, halves, scaleSigned},
	{"keepU16ToHalf", unsigned, halves, keep},
	{"keepI16ToHalf", signed, halves, keep},
	{"floatToHalf", floats, halves, saturate},
	{"nodataToHalf", floats, halves, fillAndSaturate},
	{"halfToFloat", halves, floats, func(_ *unit, x *vector) *vector { return x }},
	{"scaleToFloat", unsigned, floats, divide},
	{"halfToUnsigned", halves, unsigned, toUnsigned},
	{"floatToUnsigned", floats, unsigned, toUnsigned},
	{"halfToOctet", halves, octets, toUnsigned},
	{"floatToOctet", floats, octets, toUnsigned},
	{"packNearest", words, words, packNearest},
	{"packTruncated", words, words, packTruncated},
	{"packHalf", halves, unsigned, packFloat},
	{"packFloat", floats, unsigned, packFloat},
	{"unpack", unsigned, unsigned, unpack},
	{"premultiply", floats, floats, premultiply},
	{"unpremultiply", floats, floats, sparingClear(fdiv)},
	{"premultiplySparing", floats, floats, sparingClear(fmul)},
	{"frexp32", floats, floats, single.frexp},
	{"frexp64", doubles, doubles, double.frexp},
	{"cbrt", floats, floats, cbrt},
	{"cbrtWithToe", floats, floats, withToe(cbrt, kernel.LabKnee, cbrtToe)},
	{"cube", floats, floats, cube},
	{"cubeWithToe", floats, floats, withToe(cube, kernel.LabKneeRoot, cubeToe)},
	{"matrix", floats, floats, mix},
	{"curve", floats, floats, curve},
}

func scaleUnsigned(u *unit, x *vector) *vector {
	factor, ceiling := u.operand(0), u.operand(1)
	u.count(kernel.AboveScale, u.apply(fcmgt, x, ceiling))
	return u.apply(fmul, x, factor)
}

func scaleSigned(u *unit, x *vector) *vector {
	return u.apply(fmul, u.apply(fmax, x, u.number(-math.MaxInt16)), u.operand(0))
}

func keep(u *unit, x *vector) *vector {
	const belowHalf = 1<<13 - 1 // the mantissa bits that a half lacks
	limit, nodata, fill := u.operand(0), u.operand(1), u.operand(2)
	absent, over := u.apply(fcmeq, x, nodata), u.apply(fcmge, x, limit)
	u.count(kernel.Missing, absent)
	u.count(kernel.Overflowed, u.apply(bic, over, absent))
	u.count(kernel.Inexact, u.apply(bic, u.apply(cmtst.on(4), x, u.bits(belowHalf)), u.apply(orr, absent, over)))
	return u.replace(u.apply(fmin, x, u.number(sample.MaxHalf)), absent, fill)
}

func (u *unit) finite(x *vector) *vector { return u.apply(facgt, u.bits(single.infinity()), x) }

func saturate(u *unit, x *vector) *vector {
	limit, top, factor := u.operand(0), u.operand(4), u.operand(5)
	over := u.apply(and, u.apply(facge, x, limit), u.finite(x))
	u.count(kernel.Overflowed, over)
	allButSign := u.apply(shiftRight(4, 1), over)
	return u.apply(fmul, u.replace(x, allButSign, top), factor)
}

func fillAndSaturate(u *unit, x *vector) *vector {
	nodata, fill, nanIfNodata := u.operand(1), u.operand(2), u.operand(3)
	nanIsData := u.hoist("NaN is data", func() *vector { return u.apply(fcmeq, nanIfNodata, nanIfNodata) })
	absent := u.apply(orn, u.apply(fcmeq, x, nodata), u.apply(orr, u.apply(fcmeq, x, x), nanIsData))
	u.count(kernel.Missing, absent)
	return saturate(u, u.replace(x, absent, fill))
}

func divide(u *unit, x *vector) *vector {
	ceiling, greatest := u.operand(0), u.operand(1)
	u.count(kernel.AboveScale, u.apply(fcmgt, x, ceiling))
	return u.apply(fdiv, u.apply(fmin, x, greatest), ceiling)
}

// clamp takes NaN to lo, by way of 0: even FMAXNM passes on a signalling one.
func clamp(u *unit, x, lo, hi *vector) *vector {
	ordered := u.apply(fcmeq, x, x)
	u.count(kernel.NotANumber, u.apply(mvn, ordered))
	u.count(kernel.Clamped, u.apply(orr, u.apply(fcmgt, lo, x), u.apply(fcmgt, x, hi)))
	return u.apply(fmin, u.apply(fmax, u.apply(and, x, ordered), lo), hi)
}

// rounder plus a product, fused, has the nearest whole number in its low bits.
const rounder = 1.5 * (1 << 23)

func roundProduct(u *unit, a, b *vector) *vector {
	sum := u.variable(floatPattern(rounder))
	u.update(fmla, sum, a, b)
	return sum
}

func toUnsigned(u *unit, x *vector) *vector {
	top, lo := u.operand(0), u.number(rounder)
	hi := u.hoist("hi", func() *vector { return u.apply(fadd, top, lo) })
	return clamp(u, roundProduct(u, x, top), lo, hi)
}

func packFloat(u *unit, x *vector) *vector {
	bias, one := u.operand(0), u.number(1)
	sum := u.apply(fadd, clamp(u, x, u.number(0), one), bias)
	return u.apply(shiftRight(4, 8), u.apply(sub.on(4), sum, one))
}

func packNearest(u *unit, x *vector) *vector { return u.apply(urhadd.on(2), x, u.bits(0)) }

// packTruncated halves, except that 65535 gives 32768: only there is v - 32767 greater.
func packTruncated(u *unit, x *vector) *vector {
	return u.apply(umax.on(2), u.apply(shiftRight(2, 1), x), u.apply(uqsub.on(2), x, u.constant(repeated(2, math.MaxInt16))))
}

func unpack(u *unit, x *vector) *vector {
	one := u.number(sample.UnitOne)
	u.count(kernel.AboveScale, u.apply(fcmgt, x, one))
	return roundProduct(u, u.apply(fmin, x, one), u.number(float32(math.MaxUint16)/sample.UnitOne))
}

func premultiply(u *unit, alpha *vector) *vector {
	colour, zero := u.load(u.destination), u.number(0)
	u.count(kernel.Erased, u.apply(bic, u.apply(fcmeq, alpha, zero), u.apply(fcmeq, colour, zero)))
	return u.apply(fmul, colour, alpha)
}

// sparingClear applies alpha to colour, reading zero as one.
func sparingClear(operation instruction) body {
	return func(u *unit, alpha *vector) *vector {
		u.replace(alpha, u.apply(fcmeq, alpha, u.number(0)), u.number(1))
		return u.apply(operation, u.load(u.destination), alpha)
	}
}
