// This kernel runs any kernel.Map in float64, with one thread for each sample. It
// follows the Go definition function by function.

#ifdef FLOAT64

#define OPERAND(field) bits_double(args->general.field)
#define SAMPLE(type, lane) (((GLOBAL type *)(lane))[THREAD])

INLINE bool negative(double x) { return double_bits(x) >> 63; }

// to_odd moves an inexact result to the neighbour with an odd mantissa, so that a
// second rounding gives what rounding the exact value would.
INLINE double to_odd(double nearest, double residual) {
	u64 bits = double_bits(nearest);
	if (residual == 0 || bits & 1) return nearest;
	if (negative(residual) == negative(nearest)) return bits_double(bits + 1);
	return nearest == 0 ? nearest : bits_double(bits - 1);
}

// double_to_half_bits rounds a double to a half. It goes through a float that is
// rounded to odd, which avoids the error of rounding twice.
INLINE u32 double_to_half_bits(double x) {
	float nearest = (float)x;
	u32 bits = float_bits(nearest);
	if (fabs((double)nearest) > fabs(x)) bits--;
	return half_bits(bits_float(bits | ((double)nearest != x)));
}

INLINE double load_sample(GLOBAL u8 *lane, u32 type) {
	switch (type) {
	case U8: return SAMPLE(u8, lane);
	case I8: return SAMPLE(signed char, lane);
	case I16: return SAMPLE(short, lane);
	case U32: return SAMPLE(u32, lane);
	case I32: return SAMPLE(int, lane);
	case F16: return half_value(SAMPLE(u16, lane));
	case F32: return SAMPLE(float, lane);
	case F64: return SAMPLE(double, lane);
	default: return SAMPLE(u16, lane);
	}
}

INLINE void store_sample(GLOBAL u8 *lane, u32 type, double x) {
	switch (type) {
	case U8: case I8: SAMPLE(u8, lane) = (u8)(i64)x; break;
	case U32: case I32: SAMPLE(u32, lane) = (u32)(i64)x; break;
	case F16: SAMPLE(u16, lane) = (u16)double_to_half_bits(x); break;
	case F32: SAMPLE(float, lane) = (float)x; break;
	case F64: SAMPLE(double, lane) = x; break;
	default: SAMPLE(u16, lane) = (u16)(i64)x;
	}
}

// affine_at follows kernel.Affine.At, which explains it.
INLINE double affine_at(double x, double *residual, const Args *args) {
	*residual = 0;
	if (args->flags & IDENTITY) return x;
	double mul = OPERAND(mul), add = OPERAND(add), div = OPERAND(div);
	double product = unfused_product64(x, mul);
	double sum = add != 0 ? product + add : product;
	double quotient = sum / div;
	if (isinf(quotient) && !isinf(x)) return fmax(-0x1.fffffffffffffp1023, fmin(x / div * mul, 0x1.fffffffffffffp1023));
	if (sum == 0 || !isfinite(quotient)) return quotient;
	double added = sum - product;
	double lost = (product - (sum - added)) + (add - added) + fma(x, mul, -product);
	quotient += (fma(-quotient, div, sum) + lost) / div;
	*residual = (fma(-quotient, div, sum) + lost) / div;
	return quotient;
}

INLINE double counted_clamp(double y, double lo, double hi, Tally *tally) {
	if (y < lo || y > hi) *tally += tally_of(CLAMPED);
	return fmin(fmax(y, lo), hi);
}

INLINE double to_float(double y, const Args *args, Tally *tally) {
	double rounded = y;
	if (args->to == F16) rounded = half_value(double_to_half_bits(y));
	if (args->to == F32) rounded = (float)y;
	if (isinf(rounded) && !isinf(y)) {
		if (args->flags & TO_INFINITY) return rounded;
		*tally += tally_of(OVERFLOWED);
		return copysign(OPERAND(hi), y);
	}
	if (args->flags & COUNT_INEXACT && rounded != y && !isnan(y)) *tally += tally_of(INEXACT);
	return rounded;
}

INLINE double to_unit16(double y, const Args *args, Tally *tally) {
	if (!(args->flags & PACKS_EXACTLY)) return unit_code((float)counted_clamp((float)y, 0, 1, tally), args);
	double code = counted_clamp(y, 0, 1, tally) * UNIT_ONE;
	return args->flags & TRUNCATE ? floor(code) : rint(code);
}

// next_number follows sample.Type.Next: it returns the neighbour of x in that type.
INLINE double next_number(double x, bool above, u32 type) {
	if (x == 0) x = above ? 0.0 : -0.0;
	int direction = above != negative(x) ? 1 : -1;
	switch (type) {
	case F16: return half_value(double_to_half_bits(x) + direction);
	case F32: return bits_float(float_bits((float)x) + direction);
	case F64: return bits_double(double_bits(x) + direction);
	default: return above ? x + 1 : x - 1;
	}
}

INLINE double reserve(double code, double exact, const Args *args) {
	if (!(args->flags & RESERVE) || code != OPERAND(fill)) return code;
	return next_number(code, code <= OPERAND(lo) || (code < OPERAND(hi) && exact >= code), args->to);
}

// map_one follows kernel.Map.One, which defines the result and the events of one
// sample.
INLINE double map_one(double x, const Args *args, Tally *tally) {
	if (args->flags & HAS_NODATA && (x == OPERAND(nodata) || (isnan(x) && isnan(OPERAND(nodata))))) {
		if (!(args->flags & UNCOUNTED)) *tally += tally_of(MISSING);
		return OPERAND(fill);
	}
	if (OPERAND(ceiling) != 0 && x > OPERAND(ceiling)) {
		*tally += tally_of(ABOVE_SCALE);
		if (args->from == UNIT16) x = OPERAND(ceiling);
	}
	if (args->flags & SYMMETRIC && x < OPERAND(least)) x = OPERAND(least);

	double residual, y = affine_at(x, &residual, args);
	if (args->to == F64) return reserve(y, y, args);
	y = to_odd(y, residual);
	if (args->to == F16 || args->to == F32) return reserve(to_float(y, args, tally), y, args);
	if (isnan(y)) {
		*tally += tally_of(NOT_A_NUMBER);
		return OPERAND(fill);
	}
	if (args->to == UNIT16) return reserve(to_unit16(y, args, tally), y * UNIT_ONE, args);
	return reserve(counted_clamp(rint(y), OPERAND(lo), OPERAND(hi), tally), y, args);
}

KERNEL(general_map) {
	Tally tally = 0;
	if (THREAD < args.samples) {
		double x = load_sample(memory + args.src, args.from);
		store_sample(memory + args.dst, args.to, map_one(x, &args, &tally));
	}
	report(memory + args.counters, tally, 0);
}

#endif
