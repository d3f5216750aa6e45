// A Real is an IEEE 754 float64, and every operation on it rounds to nearest even. A
// device without doubles computes the same bits in 64-bit integers. A float32 enters and
// leaves as its bits, so that no device flushes it to zero on the way.

#define SIGN64 ((u64)1 << 63)
#define INFINITE64 ((u64)0x7ff << 52)

#ifdef FLOAT64

typedef double Real;

#define real_bits double_bits
#define bits_real bits_double
#define integer_to_real(n) ((double)(n))
#define real_to_integer(x) ((i64)(x))
#define float_to_real(bits) ((double)bits_float(bits))
#define real_to_float(x) float_bits((float)(x))
#define real_nan isnan
#define real_infinite isinf
#define absolute fabs
#define negated(x) (-(x))
#define equal(x, y) ((x) == (y))
#define less(x, y) ((x) < (y))
#define plus(x, y) ((x) + (y))
#define minus(x, y) ((x) - (y))
#define times unfused_product64
#define over(x, y) ((x) / (y))
#define fused fma
#define nearest_whole rint

#else

typedef u64 Real;

#define real_bits(x) (x)
#define bits_real(bits) ((Real)(bits))
#define REAL_NAN (INFINITE64 | (u64)1 << 51)
#define REAL_ONE ((u64)1023 << 52)

INLINE Real absolute(Real x) { return x & ~SIGN64; }
INLINE Real negated(Real x) { return x ^ SIGN64; }
INLINE bool real_nan(Real x) { return absolute(x) > INFINITE64; }
INLINE bool real_infinite(Real x) { return absolute(x) == INFINITE64; }

// rank orders the numbers as integers, with both zeros at 0.
INLINE i64 rank(Real x) { return x & SIGN64 ? -(i64)absolute(x) : (i64)x; }
INLINE bool equal(Real x, Real y) { return !real_nan(x) && rank(x) == rank(y); }
INLINE bool less(Real x, Real y) { return !real_nan(x) && !real_nan(y) && rank(x) < rank(y); }

// A format is given by the number of bits in its fraction, and the bias of its exponent.
#define BINARY32 23, 127
#define BINARY64 52, 1023

// An Unpacked is significand * 2^exponent.
typedef struct {
	u64 significand;
	int exponent;
} Unpacked;

// unpack takes the bits of a finite number above zero. It sets the significand's top bit.
INLINE Unpacked unpack(u64 bits, int fraction_bits, int bias) {
	int field = max((int)(bits >> fraction_bits), 1);
	u64 significand = bits - ((u64)(field - 1) << fraction_bits);
	int shift = leading_zeros(significand);
	Unpacked x = {significand << shift, field - bias - fraction_bits - shift};
	return x;
}

// sticky_shift shifts right, and sets the last bit if any bit was lost. Rounding needs to
// know no more than that.
INLINE u64 sticky_shift(u64 x, int n) { return n >= 64 ? x != 0 : x >> n | (x >> n << n != x); }

// pack rounds significand * 2^exponent to a format. The rounding adds to the exponent
// field when it carries, which is right for subnormals and at infinity too.
INLINE u64 pack(u64 significand, int exponent, int fraction_bits, int bias) {
	if (significand == 0) return 0;
	int shift = leading_zeros(significand), field = exponent - shift + 63 + bias;
	if (field > 2 * bias) return (u64)(2 * bias + 1) << fraction_bits;
	u64 quarters = sticky_shift(significand << shift, 61 - fraction_bits + max(1 - field, 0));
	return ((u64)max(field - 1, 0) << fraction_bits) + ((quarters + 1 + (quarters >> 2 & 1)) >> 2);
}

// real_to_integer rounds toward zero. The result must fit.
INLINE i64 real_to_integer(Real x) {
	if (absolute(x) < REAL_ONE) return 0;
	Unpacked a = unpack(absolute(x), BINARY64);
	i64 n = a.significand >> -a.exponent;
	return x & SIGN64 ? -n : n;
}

INLINE Real float_to_real(u32 bits) {
	u64 sign = (u64)(bits & SIGN) << 32, magnitude = bits & ~SIGN;
	if (!ordinary(bits)) return sign | (magnitude == 0 ? 0 : INFINITE64 | magnitude << 29);
	Unpacked a = unpack(magnitude, BINARY32);
	return sign | pack(a.significand, a.exponent, BINARY64);
}

// real_to_float keeps the top of a NaN's payload and makes it quiet, as hardware does.
INLINE u32 real_to_float(Real x) {
	u32 sign = x >> 32 & SIGN;
	if (real_nan(x)) return sign | INFINITE | ((x | REAL_NAN) >> 29 & FRACTION);
	if (absolute(x) == 0) return sign;
	Unpacked a = unpack(absolute(x), BINARY64);
	return sign | (u32)pack(a.significand, a.exponent, BINARY32);
}

// A Wide is an unsigned integer of 128 bits.
typedef struct {
	u64 high, low;
} Wide;

INLINE Wide wide_sticky_shift(Wide x, int n) {
	if (n <= 0) return x;
	Wide shifted = {0, 0};
	if (n >= 64) shifted.low = sticky_shift(x.high, n - 64) | (x.low != 0);
	else shifted.high = x.high >> n, shifted.low = x.high << (64 - n) | sticky_shift(x.low, n);
	return shifted;
}

INLINE Wide wide_negated(Wide x) {
	Wide negative = {-x.high - (x.low != 0), -x.low};
	return negative;
}

// fused is x * y + z with one rounding. It is not inlined, because a kernel calls it a
// dozen times.
static Real fused(Real x, Real y, Real z) {
	u64 sign = (x ^ y) & SIGN64;
	bool opposed = sign != (z & SIGN64), vanishes = absolute(x) == 0 || absolute(y) == 0;
	if (real_nan(x) || real_nan(y) || real_nan(z)) return (real_nan(x) ? x : real_nan(y) ? y : z) | REAL_NAN;
	if (real_infinite(x) || real_infinite(y)) return vanishes || (opposed && real_infinite(z)) ? REAL_NAN : sign | INFINITE64;
	if (real_infinite(z)) return z;
	if (vanishes) return absolute(z) == 0 ? z & sign : z;

	// Both terms are kept below 2^126, which leaves a bit for a carry and one for a sign.
	// Their low 20 bits are zero, so aligning loses bits only of a term that is too small
	// to cancel the other.
	Unpacked a = unpack(absolute(x), BINARY64), b = unpack(absolute(y), BINARY64);
	Wide sum = {mul_hi(a.significand >> 2, b.significand), (a.significand >> 2) * b.significand};
	int exponent = a.exponent + b.exponent + 2;
	if (absolute(z) != 0) {
		Unpacked c = unpack(absolute(z), BINARY64);
		Wide addend = {c.significand >> 2, 0};
		int gap = c.exponent + 2 - 64 - exponent;
		sum = wide_sticky_shift(sum, gap), addend = wide_sticky_shift(addend, -gap);
		exponent += max(gap, 0);
		if (opposed) addend = wide_negated(addend);
		sum.low += addend.low;
		sum.high += addend.high + (sum.low < addend.low);
		if (sum.high & SIGN64) sum = wide_negated(sum), sign ^= SIGN64;
		if ((sum.high | sum.low) == 0) return 0;
	}
	int excess = 64 - leading_zeros(sum.high);
	return sign | pack(wide_sticky_shift(sum, excess).low, exponent + excess, BINARY64);
}

INLINE Real plus(Real x, Real y) { return fused(x, REAL_ONE, y); }
INLINE Real minus(Real x, Real y) { return fused(y, negated(REAL_ONE), x); }
INLINE Real times(Real x, Real y) { return fused(x, y, negated(0)); }

// over is x / y. It is a long division in six digits of ten bits, since a remainder of 53
// bits leaves room for that many.
static Real over(Real x, Real y) {
	u64 sign = (x ^ y) & SIGN64;
	if (real_nan(x) || real_nan(y)) return (real_nan(x) ? x : y) | REAL_NAN;
	if (real_infinite(x) || absolute(y) == 0) return absolute(x) == absolute(y) ? REAL_NAN : sign | INFINITE64;
	if (real_infinite(y) || absolute(x) == 0) return sign;
	Unpacked a = unpack(absolute(x), BINARY64), b = unpack(absolute(y), BINARY64);
	u64 remainder = a.significand >> 11, divisor = b.significand >> 11, quotient = 0;
	for (int i = 0; i < 6; i++) {
		u64 digit = (remainder << 10) / divisor;
		quotient = (quotient << 10) + digit, remainder = (remainder << 10) - digit * divisor;
	}
	return sign | pack(quotient | (remainder != 0), a.exponent - b.exponent - 60, BINARY64);
}

// integer_to_real adds n to the fraction of 1.5 * 2^52, and subtracts that number. Packing
// the magnitude would be quicker, but Mesa 22.3 gets that wrong for a negative int.
INLINE Real integer_to_real(i64 n) {
	const Real zero = REAL_ONE + ((u64)52 << 52) + ((u64)1 << 51);
	return minus(zero + n, zero);
}

// nearest_whole adds 2^52 and takes it away again. From that number on, every Real is whole.
INLINE Real nearest_whole(Real x) {
	const Real whole = REAL_ONE + ((u64)52 << 52);
	return absolute(x) >= whole ? x : (x & SIGN64) | minus(plus(absolute(x), whole), whole);
}

#endif

INLINE bool real_zero(Real x) { return equal(x, bits_real((u64)0)); }
INLINE bool negative(Real x) { return real_bits(x) >> 63; }
