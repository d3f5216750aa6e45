package sample

import "math"

// MaxHalf is the greatest finite half.
const MaxHalf = 65504

const (
	halfSign      = 0x8000
	halfInfinity  = 0x7c00
	halfNaN       = 0x7e00
	halfMinNormal = 0x0400
)

// HalfBits rounds x to a half, once, to nearest even.
func HalfBits(x float64) uint16 {
	sign := uint16(math.Float64bits(x)>>48) & halfSign
	size := math.Abs(x)
	switch {
	case math.IsNaN(x):
		return sign | halfNaN
	case size >= MaxHalf+16:
		return sign | halfInfinity
	case size < 0x1p-14:
		return sign | uint16(math.RoundToEven(size*0x1p24))
	}
	// A carry out of the mantissa lands in the exponent, where it belongs.
	const dropped = 52 - 10
	bits := math.Float64bits(size) - (1023-15)<<52
	bits += 1<<(dropped-1) - 1 + bits>>dropped&1
	return sign | uint16(bits>>dropped)
}

// HalfValue is the number that a half's bits stand for.
func HalfValue(bits uint16) float32 {
	sign, size := uint32(bits&halfSign)<<16, uint32(bits&^halfSign)
	switch {
	case size >= halfInfinity:
		return math.Float32frombits(sign | 0xff<<23 | size<<13)
	case size < halfMinNormal:
		return math.Float32frombits(sign | math.Float32bits(float32(size)*0x1p-24))
	}
	return math.Float32frombits(sign | (size<<13 + (127-15)<<23))
}
