// One kernel for each kernel.Shortcut.

#define MAX_HALF 65504.0f
#define HALF_OVERFLOW 65520.0f
#define UNIT_ONE 32768u

// integer16 is the value of a U16 or I16. It is planted in the mantissa of 2^23,
// which is faster than a conversion.
INLINE float integer16(u32 v, const Args *args) {
	u32 zero = float_bits(0x1p23f) | (args->from == I16 ? 0x8000 : 0);
	return bits_float(v ^ zero) - bits_float(zero);
}

// unit_code packs a float in [0, 1].
INLINE u32 unit_code(float x, const Args *args) {
	return (float_bits(x + args->narrow.bias) - float_bits(1.0f)) >> 8;
}

KERNEL(copy_lane) {
	if (THREAD * args.width >= args.samples) return;
	u32 words[WORDS];
	load_words(words, memory + args.src, THREAD);
	store_words(words, memory + args.dst, THREAD);
}

VECTOR_KERNEL(scale_to_half, 8, load16, unread, store16) {
	float x = fmax(integer16(v, args), -32767.0f);
	if (x <= args->narrow.ceiling) return half_bits(x * args->narrow.factor);

	// The factor is not exact up here. A quotient with 15 bits of fraction and a
	// sticky last bit is.
	*tally += one(ABOVE_SCALE);
	u32 scaled = v << 15, ceiling = (u32)args->narrow.ceiling;
	return half_bits((float)(scaled / ceiling | (scaled % ceiling != 0)) * 0x1p-15f);
}

// kept returns bits, the half for the integer x, unless x is nodata.
INLINE u32 kept(float x, u32 bits, bool overflowed, const Args *args, Tally *tally) {
	bool missing = x == args->narrow.nodata;
	Tally change = overflowed ? one(OVERFLOWED) : half_value(bits) != x ? one(INEXACT) : 0;
	*tally += missing ? one(MISSING) : change;
	return missing ? args->narrow.fill : bits;
}

VECTOR_KERNEL(keep_to_half, 8, load16, unread, store16) {
	float x = integer16(v, args);
	return kept(x, half_bits(fmin(x, MAX_HALF)), x >= HALF_OVERFLOW, args, tally);
}

// No I16 overflows, and the fastest memory leaves no time to ask.
VECTOR_KERNEL(keep_signed_to_half, 8, load16, unread, store16) {
	float x = integer16(v, args);
	return kept(x, half_bits(x), false, args, tally);
}

VECTOR_KERNEL(float_to_half, 4, load32, unread, store16) {
	float x = bits_float(v);
	if (args->flags & HAS_NODATA && (is_nan(x) ? is_nan(args->narrow.nodata) : x == args->narrow.nodata)) {
		*tally += one(MISSING);
		return args->narrow.fill;
	}
	if (!(args->flags & TO_INFINITY) && fabs(x) >= HALF_OVERFLOW && !isinf(x)) {
		*tally += one(OVERFLOWED);
		x = copysign(MAX_HALF, x);
	}
	return half_bits(x);
}

VECTOR_KERNEL(half_to_float, 4, load16, unread, store32) {
	return float_bits(half_value(v));
}

VECTOR_KERNEL(scale_to_float, 4, load16, unread, store32) {
	float x = integer16(v, args), ceiling = args->narrow.ceiling;
	if (x > ceiling) {
		*tally += one(ABOVE_SCALE);
		if (args->from == UNIT16) x = ceiling;
	}
	return float_bits(divide(x, ceiling));
}

VECTOR_KERNEL(float_to_unsigned, 4, load_float, unread, store16) {
	const float zero = 0x1.8p23f;
	float sum = fma(bits_float(v), args->narrow.factor, zero);
	float code = fmin(fmax(sum, zero), zero + args->narrow.factor);
	*tally += is_nan(sum) ? one(NOT_A_NUMBER) : code != sum ? one(CLAMPED) : 0;
	return is_nan(sum) ? 0 : float_bits(code) & 0xffff;
}

VECTOR_KERNEL(pack_unsigned, 8, load16, unread, store16) {
	return (v + (args->flags & TRUNCATE ? v == 0xffff : 1)) >> 1;
}

// It compares bits, so that a negative subnormal counts on a device that flushes it.
VECTOR_KERNEL(pack_float, 4, load_float, unread, store16) {
	if (is_nan(bits_float(v))) {
		*tally += one(NOT_A_NUMBER);
		return 0;
	}
	if (v > float_bits(1.0f) && v != 0x80000000u) *tally += one(CLAMPED);
	return unit_code(fmin(fmax(bits_float(v), 0.0f), 1.0f), args);
}

VECTOR_KERNEL(unpack_unsigned, 8, load16, unread, store16) {
	if (v > UNIT_ONE) *tally += one(ABOVE_SCALE);
	return (min(v, UNIT_ONE) * 0xffff + UNIT_ONE / 2) >> 15;
}
