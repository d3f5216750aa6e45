package main

import "github.com/imgconv/imgconv/internal/kernel"

func cube(u *unit, x *vector) *vector { return u.apply(fmul, u.apply(fmul, x, x), x) }

func cbrtToe(u *unit, x *vector) *vector {
	return u.apply(fadd, u.apply(fmul, x, u.number(kernel.LabSlope)), u.number(kernel.LabOffset))
}

func cubeToe(u *unit, x *vector) *vector {
	return u.apply(fmul, u.apply(fsub, x, u.number(kernel.LabOffset)), u.number(1/kernel.LabSlope))
}

// withToe replaces a function by a line, up to the knee.
func withToe(above body, knee float32, below body) body {
	return func(u *unit, x *vector) *vector {
		low, toe := u.apply(fcmge, u.number(knee), x), below(u, x)
		return u.replace(above(u, x), low, toe)
	}
}

func mix(u *unit, b *vector) *vector {
	u.usesThird = true
	a, c := u.load(u.destination), u.load(u.third)
	row := func(i int) *vector {
		sum := u.apply(fadd, u.apply(fmul, a, u.operand(4*i)), u.apply(fmul, b, u.operand(4*i+1)))
		return u.apply(fadd, u.apply(fadd, sum, u.apply(fmul, c, u.operand(4*i+2))), u.operand(4*i+3))
	}
	u.store(row(1), u.source)
	u.store(row(2), u.third)
	return row(0)
}

func curve(u *unit, x *vector) *vector {
	const segment = 1 << kernel.SegmentBits
	evenAB, oddAB := u.unzip(4, cubic(u, 0), cubic(u, 1))
	evenCD, oddCD := u.unzip(4, cubic(u, 2), cubic(u, 3))
	y, linear := u.unzip(4, evenAB, evenCD)
	quadratic, constant := u.unzip(4, oddAB, oddCD)
	t := u.apply(fmul, u.apply(scvtf, u.apply(and, x, u.bits(segment-1))), u.number(1./segment))
	for _, c := range []*vector{quadratic, linear, constant} {
		y = u.apply(fadd, u.apply(fmul, y, t), c)
	}
	return u.replace(x, u.finite(x), u.apply(eor, y, u.apply(and, x, u.bits(single.sign()))))
}

// cubic loads the segment of one sample of the vector in hand.
func cubic(u *unit, i int) *vector {
	u.plain("MOVWU %v, %s", u.source.plus(4*i), scratch)
	u.plain("UBFX $%d, %s, $%d, %[2]s", kernel.SegmentBits, scratch, 31-kernel.SegmentBits)
	u.plain("ADD %s<<4, %s, %[1]s", scratch, operands)
	return u.load(address{scratch, 0})
}

func (f *function) unzip(size int, a, b *vector) (even, odd *vector) {
	return f.apply(uzp1.on(size), a, b), f.apply(uzp2.on(size), a, b)
}
