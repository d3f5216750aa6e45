// This file has a kernel for each kernel.Shortcut.

// integer16 converts a U16 or I16 to a float. It puts the bits into the mantissa of
// 2^23 and subtracts that number, which is faster than a conversion instruction.
INLINE float integer16(u32 v, const Args *args) {
	u32 zero = float_bits(0x1p23f) | (args->from == I16 ? 0x8000 : 0);
	return bits_float(v ^ zero) - bits_float(zero);
}

// unit_code returns the unit16 code of a float in [0, 1]. See kernel.Map.Bias.
INLINE u32 unit_code(float x, const Args *args) {
	return (float_bits(x + args->shortcut.bias) - float_bits(1.0f)) >> 8;
}

KERNEL(copy_lane) {
	if (THREAD * args.width >= args.samples) return;
	u32 words[WORDS];
	load_words(words, memory + args.src, THREAD);
	store_words(words, memory + args.dst, THREAD);
}

VECTOR_KERNEL(scale_to_half, 8, load16, load_nothing, store16) {
	float x = fmax(integer16(v, args), -32767.0f);
	if (x <= args->shortcut.ceiling) return half_bits(x * args->shortcut.factor);

	// The factor is proven exact only up to the ceiling. Above it we divide as
	// integers, to 15 bits of fraction with a sticky last bit, which rounds to the
	// right half.
	*tally += tally_of(ABOVE_SCALE);
	u32 scaled = v << 15, ceiling = (u32)args->shortcut.ceiling;
	return half_bits((float)(scaled / ceiling | (scaled % ceiling != 0)) * 0x1p-15f);
}

// fill_or_count takes an integer x and the bits of its half. It returns the fill if x
// is nodata, and otherwise those bits, and it counts what happened to x.
INLINE u32 fill_or_count(float x, u32 bits, bool overflowed, const Args *args, Tally *tally) {
	bool missing = x == args->shortcut.nodata;
	Tally change = overflowed ? tally_of(OVERFLOWED) : half_value(bits) != x ? tally_of(INEXACT) : 0;
	*tally += missing ? tally_of(MISSING) : change;
	return missing ? args->shortcut.fill : bits;
}

VECTOR_KERNEL(keep_to_half, 8, load16, load_nothing, store16) {
	float x = integer16(v, args);
	return fill_or_count(x, half_bits(fmin(x, MAX_HALF)), x >= HALF_OVERFLOW, args, tally);
}

// No I16 overflows a half. This kernel leaves that test out because, on the cards with
// the fastest memory, arithmetic limits its speed.
VECTOR_KERNEL(keep_signed_to_half, 8, load16, load_nothing, store16) {
	float x = integer16(v, args);
	return fill_or_count(x, half_bits(x), false, args, tally);
}

VECTOR_KERNEL(float_to_half, 4, load32, load_nothing, store16) {
	float x = bits_float(v);
	if (args->flags & HAS_NODATA && (is_nan(x) ? is_nan(args->shortcut.nodata) : x == args->shortcut.nodata)) {
		*tally += tally_of(MISSING);
		return args->shortcut.fill;
	}
	if (!(args->flags & TO_INFINITY) && fabs(x) >= HALF_OVERFLOW && !isinf(x)) {
		*tally += tally_of(OVERFLOWED);
		x = copysign(MAX_HALF, x);
	}
	return half_bits(x);
}

VECTOR_KERNEL(half_to_float, 4, load16, load_nothing, store32) {
	return float_bits(half_value(v));
}

VECTOR_KERNEL(scale_to_float, 4, load16, load_nothing, store32) {
	float x = integer16(v, args), ceiling = args->shortcut.ceiling;
	if (x > ceiling) {
		*tally += tally_of(ABOVE_SCALE);
		if (args->from == UNIT16) x = ceiling;
	}
	return float_bits(divide(x, ceiling));
}

VECTOR_KERNEL(float_to_unsigned, 4, load_float, load_nothing, store16) {
	const float zero = 0x1.8p23f;
	float sum = fma(bits_float(v), args->shortcut.factor, zero);
	float code = fmin(fmax(sum, zero), zero + args->shortcut.factor);
	*tally += is_nan(sum) ? tally_of(NOT_A_NUMBER) : code != sum ? tally_of(CLAMPED) : 0;
	return is_nan(sum) ? 0 : float_bits(code) & 0xffff;
}

VECTOR_KERNEL(pack_unsigned, 8, load16, load_nothing, store16) {
	return (v + (args->flags & TRUNCATE ? v == 0xffff : 1)) >> 1;
}

// pack_float tests the range on bits, so that a negative subnormal counts as clamped
// even on a device that flushes it to zero.
VECTOR_KERNEL(pack_float, 4, load_float, load_nothing, store16) {
	if (is_nan(bits_float(v))) {
		*tally += tally_of(NOT_A_NUMBER);
		return 0;
	}
	if (v > float_bits(1.0f) && v != 0x80000000u) *tally += tally_of(CLAMPED);
	return unit_code(fmin(fmax(bits_float(v), 0.0f), 1.0f), args);
}

VECTOR_KERNEL(unpack_unsigned, 8, load16, load_nothing, store16) {
	if (v > UNIT_ONE) *tally += tally_of(ABOVE_SCALE);
	return (min(v, UNIT_ONE) * 0xffff + UNIT_ONE / 2) >> 15;
}
