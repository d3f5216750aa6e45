package main

import "github.com/imgconv/imgconv/internal/kernel"

// A precision is a float format.
type precision struct {
	size, fractionBits, bias int
	subtract                 instruction
}

var single, double = precision{4, 23, 127, fsub}, precision{8, 52, 1023, fsub64}

func (p precision) sign() uint64     { return 1 << (8*p.size - 1) }
func (p precision) infinity() uint64 { return p.power(p.bias + 1) }

// power gives the bits of 2^exponent.
func (p precision) power(exponent int) uint64 { return uint64(p.bias+exponent) << p.fractionBits }

// split follows [kernel.Frexp32]. It returns the size of x made normal, and an
// exponent to go with a mantissa in [0.5, 1). Both mean something only where x
// is ordinary: finite and not zero.
func (p precision) split(u *unit, x *vector) (normal, exponent, ordinary *vector) {
	bits := func(b uint64) *vector { return u.constant(repeated(p.size, b)) }
	above, minus := cmhi.on(p.size), sub.on(p.size)
	size := u.apply(bic, x, bits(p.sign()))
	ordinary = u.apply(and, u.apply(cmtst.on(p.size), size, size), u.apply(above, bits(p.infinity()), size))
	subnormal, lift := u.apply(above, bits(p.power(1-p.bias)), size), bits(p.power(p.fractionBits))
	normal = u.replace(size, subnormal, u.apply(p.subtract, u.apply(orr, size, lift), lift))
	exponent = u.apply(minus, u.apply(shiftRight(p.size, p.fractionBits), normal), bits(uint64(p.bias-1)))
	return normal, u.apply(minus, exponent, u.apply(and, subnormal, bits(uint64(p.bias-1+p.fractionBits)))), ordinary
}

// withExponent moves a positive normal x to between 2^exponent and twice that.
func (p precision) withExponent(u *unit, x *vector, exponent int) *vector {
	return u.replace(x, u.constant(repeated(p.size, p.infinity())), u.constant(repeated(p.size, p.power(exponent))))
}

func (p precision) frexp(u *unit, x *vector) *vector {
	normal, exponent, ordinary := p.split(u, x)
	exponent = u.apply(and, exponent, ordinary)
	if p.size > thirdSize {
		exponent = u.apply(uzp1.on(thirdSize), exponent, exponent)
	}
	u.usesThird = true
	u.storeLow(vectorBytes/p.size*thirdSize, exponent, u.third)
	return u.replace(x, u.apply(shiftRight(p.size, 1), ordinary), p.withExponent(u, normal, -1))
}

// cbrt follows [kernel.Cbrt32], which explains it.
func cbrt(u *unit, x *vector) *vector {
	const kOffset, oneThird = 50, 21846
	toExponent := shiftLeft(4, single.fractionBits)
	normal, exponent, ordinary := single.split(u, x)
	j := u.apply(add.on(4), exponent, u.bits(3*kOffset-1))
	k := u.apply(shiftRight(4, 16), u.apply(mul.on(4), j, u.bits(oneThird)))
	u.update(mls.on(4), j, k, u.bits(3))

	factor := u.variable(floatPattern(1))
	u.replace(factor, u.apply(cmtst.on(4), j, j), u.number(kernel.CbrtOf2))
	u.replace(factor, u.apply(cmhi.on(4), j, u.bits(1)), u.number(kernel.CbrtOf4))
	m := single.withExponent(u, normal, 0)
	y := u.apply(fmul, horner(u, kernel.CbrtRoot[:], m), factor)

	residual, square := u.apply(add.on(4), m, u.apply(toExponent, j)), u.apply(fmul, y, y)
	u.update(fmls, residual, square, y)
	u.update(fmls, square, y, y) // what the square gained
	u.update(fmla, residual, square, y)
	u.update(fmla, y, residual, horner(u, kernel.CbrtSlope[:], y))

	root := u.apply(add.on(4), y, u.apply(toExponent, u.apply(sub.on(4), k, u.bits(kOffset))))
	return u.replace(x, u.apply(shiftRight(4, 1), ordinary), root)
}

// horner loads each coefficient anew, because FMLA overwrites its addend.
func horner(u *unit, coefficients []float32, x *vector) *vector {
	sum := u.number(coefficients[0])
	for _, c := range coefficients[1:] {
		next := u.variable(floatPattern(c))
		u.update(fmla, next, sum, x)
		sum = next
	}
	return sum
}
