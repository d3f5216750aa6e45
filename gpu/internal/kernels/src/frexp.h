// These kernels are kernel.Frexp. The mantissa goes to dst, and the exponent to other.
// They work on bits, so a device needs neither float64 nor subnormals.

KERNEL(frexp32) {
	if (THREAD * WORDS >= args.samples) return;
	u32 words[WORDS], exponents[WORDS];
	load_words(words, memory + args.src, THREAD);
	UNROLLED(i, WORDS) {
		u32 bits = words[i];
		int normal = normalised(bits);
		words[i] = ordinary(bits) ? (bits & SIGN) | float_bits(0.5f) | (normal & FRACTION) : bits;
		exponents[i] = ordinary(bits) ? (normal >> 23) - 126 : 0;
	}
	store_words(words, memory + args.dst, THREAD);
	store_words(exponents, memory + args.other, THREAD);
}

// split64 replaces the two words of a float64 with those of its mantissa, and returns
// its exponent.
INLINE u32 split64(u32 *words) {
	const u64 unit = (u64)1 << 52;
	u64 magnitude = (u64)(words[1] & ~SIGN) << 32 | words[0];
	bool splits = magnitude - 1 < 0x7ff * unit - 1;
	u32 shift = magnitude < unit ? leading_zeros(magnitude) - 11 : 0;
	u64 normal = magnitude << shift;
	u64 mantissa = splits ? 1022 * unit | (normal & (unit - 1)) : magnitude;
	words[0] = (u32)mantissa, words[1] = (words[1] & SIGN) | (u32)(mantissa >> 32);
	return splits ? (u32)(normal >> 52) - 1022 - shift : 0;
}

KERNEL(frexp64) {
	if (THREAD * 2 >= args.samples) return;
	u32 words[WORDS];
	load_words(words, memory + args.src, THREAD);
	u64 exponents = split64(words) | (u64)split64(words + 2) << 32;
	store_words(words, memory + args.dst, THREAD);
	((GLOBAL u64 *)(memory + args.other))[THREAD] = exponents;
}
