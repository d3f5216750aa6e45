package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"

	"github.com/imgconv/imgconv/internal/kernel"
)

// Immediates of VSHUFPS.
const evenElements, oddElements = U8(0b10_00_10_00), U8(0b11_01_11_01)

func cbrtWithToe(u *unit) body {
	return withToe(u, cbrt(u), kernel.LabKnee, func(x vector) vector {
		return u.apply(VADDPS, u.apply(VMULPS, x, u.number(kernel.LabSlope)), u.number(kernel.LabOffset))
	})
}

func cube(u *unit) body {
	return func(x vector) { VMULPS(u.apply(VMULPS, x, x), x, x) }
}

func cubeWithToe(u *unit) body {
	return withToe(u, cube(u), kernel.LabKneeRoot, func(x vector) vector {
		return u.apply(VMULPS, u.apply(VSUBPS, x, u.number(kernel.LabOffset)), u.number(1/kernel.LabSlope))
	})
}

// withToe replaces a function by a line, up to the knee.
func withToe(u *unit, above body, knee float32, line func(x vector) vector) body {
	return func(x vector) {
		low, toe := u.where(x, atMost, u.number(knee)), line(x)
		above(x)
		u.replace(x, low, toe)
	}
}

// mix loads each factor when it needs it: AVX2 has too few registers for twelve.
func mix(u *unit) body {
	u.openThird()
	return func(b vector) {
		columns := []vector{u.load(u.destination), b, u.load(u.third)}
		row := func(i int) vector {
			sum := u.apply(VMULPS, columns[0], u.operand(4*i))
			for j := 1; j < len(columns); j++ {
				VADDPS(u.apply(VMULPS, columns[j], u.operand(4*i+j)), sum, sum)
			}
			return u.apply(VADDPS, sum, u.operand(4*i+3))
		}
		VMOVUPS(row(1), u.source)
		VMOVUPS(row(2), u.third)
		VMOVAPS(row(0), b)
	}
}

func curve(u *unit) body {
	const segment = 1 << kernel.SegmentBits
	within, step := u.bits(segment-1), u.float(1./segment)
	sign, infinity := u.bits(1<<31), u.float(float32(math.Inf(1)))
	return func(x vector) {
		coefficients := transpose(u, cubics(u, 0), cubics(u, 1), cubics(u, 2), cubics(u, 3))
		t, y := u.apply(VANDPS, x, within), coefficients[0]
		VCVTDQ2PS(t, t)
		VMULPS(step, t, t)
		for _, c := range coefficients[1:] {
			VMULPS(t, y, y)
			VADDPS(c, y, y)
		}
		finite := u.where(u.apply(VANDNPS, sign, x), less, infinity)
		u.replace(x, finite, u.apply(VXORPS, y, u.apply(VANDPS, x, sign)))
	}
}

// cubics loads the segment of every fourth sample, from the first given. A
// gather would take four loads for each, and this takes one.
func cubics(u *unit, first int) vector {
	// A segment's number is the upper half of a sample, less the sign and spare bits.
	const spare, segmentBytes = kernel.SegmentBits - 16, 16
	v := u.vector()
	for part := range u.bytes / segmentBytes {
		index := GP64()
		MOVWLZX(u.source.Offset(4*(4*part+first)+2), index.As32())
		ANDL(U32(1<<15-1<<spare), index.As32())
		switch cubic := u.operands.Idx(index, segmentBytes>>spare); {
		case u.wide() && part == 0:
			VBROADCASTF32X4(cubic, v)
		case u.wide():
			VINSERTF32X4(U8(part), cubic, v, v)
		case part == 0:
			VBROADCASTF128(cubic, v)
		default:
			VINSERTF128(U8(part), cubic, v, v)
		}
	}
	return v
}

// transpose works within each 16 bytes of the vectors.
func transpose(u *unit, a, b, c, d vector) []vector {
	unzip := func(a, b vector) (even, odd vector) {
		even, odd = u.vector(), u.vector()
		VSHUFPS(evenElements, b, a, even)
		VSHUFPS(oddElements, b, a, odd)
		return even, odd
	}
	evenAB, oddAB := unzip(a, b)
	evenCD, oddCD := unzip(c, d)
	first, third := unzip(evenAB, evenCD)
	second, fourth := unzip(oddAB, oddCD)
	return []vector{first, second, third, fourth}
}
