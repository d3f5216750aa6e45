// These take a float32 apart by its bits.

#define SIGN 0x80000000u
#define FRACTION 0x007fffffu
#define INFINITE 0x7f800000u

// ordinary is false for zero, infinity and NaN.
INLINE bool ordinary(u32 bits) { return (bits & ~SIGN) - 1 < INFINITE - 1; }

// normalised returns the bits of |x|, but with a subnormal shifted into normal form and
// given a negative exponent field. Its one float subtraction has normal operands, so
// flushing subnormals cannot change it.
INLINE int normalised(u32 bits) {
	u32 magnitude = bits & ~SIGN;
	u32 whole = float_bits(bits_float((bits & FRACTION) | float_bits(0x1p23f)) - 0x1p23f);
	return magnitude <= FRACTION ? whole - (149 << 23) : magnitude;
}
