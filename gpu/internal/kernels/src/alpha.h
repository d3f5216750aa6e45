// These kernels are kernel.Premultiply and kernel.Unpremultiply. The colour is in dst,
// and the alpha in src.

// The host defines LOOSE_FLOAT32 for a device that flushes subnormals or divides
// approximately. It then works in float64, which has so many more bits that rounding a
// product or a quotient a second time changes nothing.
#ifdef LOOSE_FLOAT32
INLINE u32 exact_product(u32 x, u32 y) { return real_to_float(times(float_to_real(x), float_to_real(y))); }
INLINE u32 exact_quotient(u32 x, u32 y) { return real_to_float(over(float_to_real(x), float_to_real(y))); }
#else
INLINE u32 exact_product(u32 x, u32 y) { return float_bits(bits_float(x) * bits_float(y)); }
INLINE u32 exact_quotient(u32 x, u32 y) { return float_bits(divide(bits_float(x), bits_float(y))); }
#endif

INLINE bool is_zero(u32 bits) { return (bits & ~SIGN) == 0; }

VECTOR_KERNEL(premultiply, 4, load32, load_own32, store32) {
	u32 colour = old, alpha = v;
	if (is_zero(alpha) && args->flags & SPARES_CLEAR) return colour;
	if (is_zero(alpha) && !is_zero(colour)) *tally += tally_of(ERASED);
	return exact_product(colour, alpha);
}

VECTOR_KERNEL(unpremultiply, 4, load32, load_own32, store32) {
	u32 colour = old, alpha = v;
	return is_zero(alpha) ? colour : exact_quotient(colour, alpha);
}
