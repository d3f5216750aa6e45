// This kernel is kernel.PlainDemosaic, with every operation in the same order. The passes
// before the last are computed where they are needed, so they take no device memory.

// A device that divides approximately does so in float64, for the reason given in alpha.h.
#ifdef LOOSE_FLOAT32
INLINE float rounded_quotient(float x, float y) {
	return bits_float(real_to_float(over(float_to_real(float_bits(x)), float_to_real(float_bits(y)))));
}
#else
#define rounded_quotient divide
#endif

INLINE float colour_difference(GLOBAL const float *at, int step) {
	float adjacent = at[-step] + at[step], beyond = at[-2 * step] + at[2 * step];
	return unfused_product32(0.5f, adjacent - at[0]) - unfused_product32(0.25f, beyond);
}

INLINE float gradient(GLOBAL const float *at, int step) {
	return bits_float(float_bits(colour_difference(at - step, step) - colour_difference(at + step, step)) & 0x7fffffff);
}

INLINE float sum_of_three(GLOBAL const float *at, int step, int pitch) {
	return gradient(at - pitch, step) + gradient(at, step) + gradient(at + pitch, step);
}

INLINE float sum_of_nine(GLOBAL const float *at, int step, int pitch) {
	return sum_of_three(at - 1, step, pitch) + sum_of_three(at, step, pitch) + sum_of_three(at + 1, step, pitch);
}

// green_less_colour blends the differences on the four sides of a red or blue pixel.
INLINE float green_less_colour(GLOBAL const float *at, int pitch, const DemosaicArgs *args) {
	int sides[4] = {-1, 1, -pitch, pitch}, steps[4] = {1, 1, pitch, pitch};
	float gradients[4], sum = 0.0f, weights = 0.0f;
#pragma unroll
	for (int i = 0; i < 4; i++) gradients[i] = sum_of_nine(at + sides[i], steps[i], pitch);
	float total = gradients[0] + gradients[1] + gradients[2] + gradients[3] + args->leastgradient;
	float least = unfused_product32(total, args->gradientfloor);
#pragma unroll
	for (int i = 0; i < 4; i++) {
		float ratio = rounded_quotient(total, gradients[i] + least), weight = unfused_product32(ratio, ratio);
		sum += unfused_product32(weight, colour_difference(at, steps[i]) - colour_difference(at + sides[i], steps[i]));
		weights += weight;
	}
	return rounded_quotient(sum, weights + weights);
}

INLINE u32 one_nan(float x, const DemosaicArgs *args) { return x != x ? args->nanbits : float_bits(x); }

// A work-group makes one tile. It first shares the differences of the tile and of a border of one pixel.
ENTRY demosaic(GLOBAL u8 *memory, const DemosaicArgs args) {
	enum { SIDE = DEMOSAIC_TILE + 2 };
	SHARED float differences[SIDE * SIDE];
	int width = args.width, rows = args.rows, pitch = width + 2 * DEMOSAIC_MARGIN;
	int tiles_across = (width + DEMOSAIC_TILE - 1) / DEMOSAIC_TILE;
	int left = GROUP % tiles_across * DEMOSAIC_TILE, top = GROUP / tiles_across * DEMOSAIC_TILE;
	int green_parity = (args.redx + args.redy + 1) & 1; // It is that of x + y.
	GLOBAL const float *mosaic = (GLOBAL const float *)(memory + args.src) + DEMOSAIC_MARGIN * (pitch + 1);

	for (int i = MEMBER; i < SIDE * SIDE / 2; i += DEMOSAIC_THREADS) {
		int row = 2 * i / SIDE, column = 2 * i % SIDE + ((row + green_parity + 1) & 1);
		int x = left + column - 1, y = top + row - 1;
		if (x <= width && y <= rows) differences[row * SIDE + column] = green_less_colour(mosaic + y * pitch + x, pitch, &args);
	}
	group_barrier();

	for (int i = MEMBER; i < DEMOSAIC_TILE * DEMOSAIC_TILE; i += DEMOSAIC_THREADS) {
		int row = i / DEMOSAIC_TILE, column = i % DEMOSAIC_TILE, x = left + column, y = top + row;
		if (x >= width || y >= rows) continue;
		LOCAL const float *d = differences + (row + 1) * SIDE + column + 1;
		float own = mosaic[y * pitch + x], green = own, other = own;
		if (((x + y) & 1) == green_parity) {
			own -= unfused_product32(0.5f, d[-1] + d[1]);
			other -= unfused_product32(0.5f, d[-SIDE] + d[SIDE]);
		} else {
			green += d[0];
			other = green - unfused_product32(0.25f, (d[-SIDE - 1] + d[SIDE - 1]) + (d[-SIDE + 1] + d[SIDE + 1]));
		}
		bool red_row = (u32)(y & 1) == args.redy;
		GLOBAL u32 *dst = (GLOBAL u32 *)(memory + args.dst) + 3 * y * width + x;
		dst[0] = one_nan(red_row ? own : other, &args);
		dst[width] = one_nan(green, &args);
		dst[2 * width] = one_nan(red_row ? other : own, &args);
	}
}
