// These kernels filter the columns or the rows of a picture. One thread makes each sum,
// so that its rounded products are added in the order of the taps.

// add_taps makes this thread's sum. Its line starts at the sample origin of the source,
// and its inputs lie step samples apart.
INLINE void add_taps(GLOBAL u8 *memory, const ResampleArgs *args, u32 output, u32 origin, u32 step) {
	GLOBAL const u32 *starts = (GLOBAL const u32 *)(memory + args->starts) + output;
	GLOBAL const float *weights = (GLOBAL const float *)(memory + args->weights);
	GLOBAL const float *line = (GLOBAL const float *)(memory + args->src) + origin;
	u32 first = ((GLOBAL const u32 *)(memory + args->first))[output];
	u32 end = min(first + starts[1] - starts[0], args->firstinput + args->inputs);
	u32 to_weight = starts[0] - first - args->firstweight; // It is an offset modulo 2^32.
	float sum = ((GLOBAL const float *)(memory + args->sums))[THREAD];
	for (u32 tap = max(first, args->firstinput); tap < end; tap++)
		sum += weights[tap + to_weight] * line[(tap - args->firstinput) * step];
	((GLOBAL float *)(memory + args->dst))[THREAD] = sum;
}

ENTRY resample_down(GLOBAL u8 *memory, const ResampleArgs args) {
	if (THREAD < args.lines * args.outputs) add_taps(memory, &args, THREAD / args.lines, THREAD % args.lines, args.lines);
}

ENTRY resample_across(GLOBAL u8 *memory, const ResampleArgs args) {
	if (THREAD < args.lines * args.outputs) add_taps(memory, &args, THREAD % args.outputs, THREAD / args.outputs * args.inputs, 1);
}
