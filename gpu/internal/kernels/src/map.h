// This kernel runs any kernel.Map in float64, with one thread for each sample. It
// follows the Go definition function by function.

#define OPERAND(field) bits_real(args->general.field)
#define SAMPLE(type, lane) (((GLOBAL type *)(lane))[THREAD])

// to_odd moves an inexact result to the neighbour with an odd mantissa, so that a
// second rounding gives what rounding the exact value would.
INLINE Real to_odd(Real nearest, Real residual) {
	u64 bits = real_bits(nearest);
	if (real_zero(residual) || bits & 1) return nearest;
	if (negative(residual) == negative(nearest)) return bits_real(bits + 1);
	return real_zero(nearest) ? nearest : bits_real(bits - 1);
}

// real_to_half returns the bits of the nearest half. It goes through a float that is
// rounded to odd, which avoids the error of rounding twice.
INLINE u32 real_to_half(Real x) {
	u32 bits = real_to_float(x);
	Real nearest = float_to_real(bits);
	if (less(absolute(x), absolute(nearest))) bits--;
	return half_bits(bits_float(bits | !equal(nearest, x)));
}

INLINE Real half_to_real(u32 bits) { return float_to_real(float_bits(half_value(bits))); }

INLINE Real load_sample(GLOBAL u8 *lane, u32 type) {
	switch (type) {
	case U8: return integer_to_real(SAMPLE(u8, lane));
	case I8: return integer_to_real(SAMPLE(signed char, lane));
	case I16: return integer_to_real(SAMPLE(short, lane));
	case U32: return integer_to_real(SAMPLE(u32, lane));
	case I32: return integer_to_real(SAMPLE(int, lane));
	case F16: return half_to_real(SAMPLE(u16, lane));
	case F32: return float_to_real(SAMPLE(u32, lane));
	case F64: return SAMPLE(Real, lane);
	default: return integer_to_real(SAMPLE(u16, lane));
	}
}

INLINE void store_sample(GLOBAL u8 *lane, u32 type, Real x) {
	switch (type) {
	case U8: case I8: SAMPLE(u8, lane) = (u8)real_to_integer(x); break;
	case U32: case I32: SAMPLE(u32, lane) = (u32)real_to_integer(x); break;
	case F16: SAMPLE(u16, lane) = (u16)real_to_half(x); break;
	case F32: SAMPLE(u32, lane) = real_to_float(x); break;
	case F64: SAMPLE(Real, lane) = x; break;
	default: SAMPLE(u16, lane) = (u16)real_to_integer(x);
	}
}

INLINE Real clamped(Real y, Real lo, Real hi) { return less(y, lo) ? lo : less(hi, y) ? hi : y; }

// affine_at follows kernel.Affine.At, which explains it.
INLINE Real affine_at(Real x, Real *residual, const Args *args) {
	*residual = bits_real((u64)0);
	if (args->flags & IDENTITY) return x;
	Real mul = OPERAND(mul), add = OPERAND(add), div = OPERAND(div), greatest = bits_real(INFINITE64 - 1);
	Real product = times(x, mul);
	Real sum = real_zero(add) ? product : plus(product, add);
	Real quotient = over(sum, div);
	if (real_infinite(quotient) && !real_infinite(x)) return clamped(times(over(x, div), mul), negated(greatest), greatest);
	if (real_zero(sum) || real_infinite(quotient) || real_nan(quotient)) return quotient;
	Real added = minus(sum, product);
	Real lost_in_sum = plus(minus(product, minus(sum, added)), minus(add, added));
	Real lost = plus(lost_in_sum, fused(x, mul, negated(product)));
	quotient = plus(quotient, over(plus(fused(negated(quotient), div, sum), lost), div));
	*residual = over(plus(fused(negated(quotient), div, sum), lost), div);
	return quotient;
}

INLINE Real counted_clamp(Real y, Real lo, Real hi, Tally *tally) {
	if (less(y, lo) || less(hi, y)) *tally += tally_of(CLAMPED);
	return clamped(y, lo, hi);
}

// to_float rounds to a half or a float.
INLINE Real to_float(Real y, const Args *args, Tally *tally) {
	Real rounded = args->to == F16 ? half_to_real(real_to_half(y)) : float_to_real(real_to_float(y));
	if (real_infinite(rounded) && !real_infinite(y)) {
		if (args->flags & TO_INFINITY) return rounded;
		*tally += tally_of(OVERFLOWED);
		return negative(y) ? OPERAND(lo) : OPERAND(hi);
	}
	if (args->flags & COUNT_INEXACT && !equal(rounded, y) && !real_nan(y)) *tally += tally_of(INEXACT);
	return rounded;
}

INLINE Real to_unit16(Real y, const Args *args, Tally *tally) {
	bool exact = args->flags & PACKS_EXACTLY;
	Real unit = counted_clamp(exact ? y : float_to_real(real_to_float(y)), integer_to_real(0), integer_to_real(1), tally);
	if (!exact) return integer_to_real(unit_code(bits_float(real_to_float(unit)), args));
	Real code = times(unit, integer_to_real(UNIT_ONE));
	return args->flags & TRUNCATE ? integer_to_real(real_to_integer(code)) : nearest_whole(code);
}

// next_number follows sample.Type.Next: it returns the neighbour of x in that type.
INLINE Real next_number(Real x, bool above, u32 type) {
	if (real_zero(x)) x = bits_real(above ? 0 : SIGN64);
	int direction = above != negative(x) ? 1 : -1;
	switch (type) {
	case F16: return half_to_real(real_to_half(x) + direction);
	case F32: return float_to_real(real_to_float(x) + direction);
	case F64: return bits_real(real_bits(x) + direction);
	default: return integer_to_real(real_to_integer(x) + (above ? 1 : -1));
	}
}

INLINE Real reserve(Real code, Real exact, const Args *args) {
	if (!(args->flags & RESERVE) || !equal(code, OPERAND(fill))) return code;
	return next_number(code, !less(OPERAND(lo), code) || (less(code, OPERAND(hi)) && !less(exact, code)), args->to);
}

// map_one follows kernel.Map.One, which defines the result and the events of one
// sample.
INLINE Real map_one(Real x, const Args *args, Tally *tally) {
	if (args->flags & HAS_NODATA && (equal(x, OPERAND(nodata)) || (real_nan(x) && real_nan(OPERAND(nodata))))) {
		if (!(args->flags & UNCOUNTED)) *tally += tally_of(MISSING);
		return OPERAND(fill);
	}
	if (!real_zero(OPERAND(ceiling)) && less(OPERAND(ceiling), x)) {
		*tally += tally_of(ABOVE_SCALE);
		if (args->from == UNIT16) x = OPERAND(ceiling);
	}
	if (args->flags & SYMMETRIC && less(x, OPERAND(least))) x = OPERAND(least);

	Real residual, y = affine_at(x, &residual, args);
	if (args->to == F64) return reserve(y, y, args);
	y = to_odd(y, residual);
	if (args->to == F16 || args->to == F32) return reserve(to_float(y, args, tally), y, args);
	if (real_nan(y)) {
		*tally += tally_of(NOT_A_NUMBER);
		return OPERAND(fill);
	}
	if (args->to == UNIT16) return reserve(to_unit16(y, args, tally), times(y, integer_to_real(UNIT_ONE)), args);
	return reserve(counted_clamp(nearest_whole(y), OPERAND(lo), OPERAND(hi), tally), y, args);
}

KERNEL(general_map) {
	Tally tally = 0;
	if (THREAD < args.samples) {
		Real x = load_sample(memory + args.src, args.from);
		store_sample(memory + args.dst, args.to, map_one(x, &args, &tally));
	}
	report(memory + args.counters, tally, 0);
}
