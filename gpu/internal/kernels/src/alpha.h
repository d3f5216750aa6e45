// These kernels are kernel.Premultiply and kernel.Unpremultiply. The colour is in dst,
// and the alpha in src.

VECTOR_KERNEL(premultiply, 4, load32, load32, store32) {
	float colour = bits_float(old), alpha = bits_float(v);
	if (alpha == 0 && args->flags & SPARES_CLEAR) return old;
	if (alpha == 0 && colour != 0) *tally += tally_of(ERASED);
	return float_bits(colour * alpha);
}

VECTOR_KERNEL(unpremultiply, 4, load32, load32, store32) {
	float colour = bits_float(old), alpha = bits_float(v);
	return alpha == 0 ? old : float_bits(divide(colour, alpha));
}
