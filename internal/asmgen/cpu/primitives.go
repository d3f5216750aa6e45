package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"

	"github.com/imgconv/imgconv/internal/kernel"
)

// A precision is a float format, with the instructions for elements of its size.
type precision struct {
	bytes, fractionBits, bias uint64
	compare, blend            func(...Op)
	subtract                  func(...Op)
	subtractWhole, shiftRight func(...Op)
}

var (
	single = precision{4, 23, 127, VCMPPS, VBLENDMPS, VSUBPS, VPSUBD, VPSRLD}
	double = precision{8, 52, 1023, VCMPPD, VBLENDMPD, VSUBPD, VPSUBQ, VPSRLQ}
)

func (p precision) sign() uint64     { return 1 << (8*p.bytes - 1) }
func (p precision) fraction() uint64 { return 1<<p.fractionBits - 1 }
func (p precision) infinity() uint64 { return (p.sign() - 1) &^ p.fraction() }

// power gives the bits of 2^exponent.
func (p precision) power(exponent int) uint64 {
	return uint64(int(p.bias)+exponent) << p.fractionBits
}

// split takes x apart as frexp does, with the offset added to the exponent.
// Both parts mean something only where x is ordinary: finite and not zero.
func split(u *unit, x vector, offset uint64) (fraction, exponent vector, ordinary mask) {
	p := u.precision
	size := u.apply(VANDPS, x, u.constant(p.sign()-1))
	ordinary = u.and(u.where(size, greater, u.constant(0)), u.where(size, less, u.constant(p.infinity())))
	subnormal := u.where(size, less, u.constant(p.fraction()+1))

	lift := u.constant(p.power(int(p.fractionBits)))
	u.replace(size, subnormal, u.apply(p.subtract, u.apply(VORPS, size, lift), lift))
	bias := u.load(u.constant(p.bias - 1 - offset))
	u.replace(bias, subnormal, u.constant(2*(p.bias-1)+p.fractionBits-offset))
	exponent = u.apply(p.subtractWhole, u.apply(p.shiftRight, size, U8(p.fractionBits)), bias)
	return u.apply(VANDPS, size, u.constant(p.fraction())), exponent, ordinary
}

func frexp(p precision) func(*unit) body {
	return func(u *unit) body {
		u.precision = p
		u.openThird()
		return func(x vector) {
			fraction, exponent, ordinary := split(u, x, 0)
			signedHalf := u.apply(VORPS, u.apply(VANDPS, x, u.constant(p.sign())), u.constant(p.power(-1)))
			u.replace(x, ordinary, u.apply(VORPS, fraction, signedHalf))
			kept := u.load(u.constant(0))
			u.replace(kept, ordinary, exponent)
			storeAs32Bits(u, kept, u.third)
		}
	}
}

func storeAs32Bits(u *unit, x vector, to Mem) {
	switch {
	case u.precision.bytes == 4:
		VMOVUPS(x, to)
	case u.wide():
		VPMOVQD(x, to)
	default:
		packed := XMM()
		VEXTRACTF128(U8(1), x, packed)
		VSHUFPS(evenElements, packed, x.AsX(), packed)
		VMOVUPS(packed, to)
	}
}

// cbrt follows [kernel.Cbrt32], which explains it.
func cbrt(u *unit) body {
	const kOffset, oneThird = 50, 21846
	roots, powers := u.load(u.quartet(1, kernel.CbrtOf2, kernel.CbrtOf4, 1)), u.load(u.quartet(1, 2, 4, 1))
	return func(x vector) {
		fraction, shifted, ordinary := split(u, x, 3*kOffset-1)
		k := u.apply(VPMULHUW, shifted, u.constant(oneThird))
		j := u.apply(VPSUBD, shifted, u.apply(VPMULLW, k, u.constant(3)))
		m := u.apply(VORPS, fraction, u.number(1))
		y := u.apply(VMULPS, horner(u, kernel.CbrtRoot[:], m), u.apply(VPERMILPS, roots, j))

		residual, square := u.apply(VMULPS, m, u.apply(VPERMILPS, powers, j)), u.apply(VMULPS, y, y)
		VFNMADD231PS(square, y, residual)
		VFMSUB231PS(y, y, square) // what the square lost
		VFNMADD231PS(square, y, residual)
		VFMADD231PS(residual, horner(u, kernel.CbrtSlope[:], y), y)

		scale := u.apply(VPSLLD, u.apply(VPSUBD, k, u.constant(kOffset)), U8(single.fractionBits))
		signedScale := u.apply(VPADDD, scale, u.apply(VANDPS, x, u.constant(single.sign())))
		u.replace(x, ordinary, u.apply(VPADDD, y, signedScale))
	}
}

func horner(u *unit, coefficients []float32, x vector) vector {
	sum := u.load(u.number(coefficients[0]))
	for _, c := range coefficients[1:] {
		VFMADD213PS(u.number(c), x, sum)
	}
	return sum
}
