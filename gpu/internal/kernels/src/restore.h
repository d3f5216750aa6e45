// These kernels undo the byte order and the predictors of decompressed blocks.

INLINE u64 load_sample(GLOBAL const u8 *at, u32 size) {
	return size == 1 ? *at : size == 2 ? *(GLOBAL const u16 *)at : size == 4 ? *(GLOBAL const u32 *)at : *(GLOBAL const u64 *)at;
}

INLINE void store_sample(GLOBAL u8 *at, u32 size, u64 x) {
	if (size == 1) *at = x;
	else if (size == 2) *(GLOBAL u16 *)at = x;
	else if (size == 4) *(GLOBAL u32 *)at = x;
	else *(GLOBAL u64 *)at = x;
}

// coded_size is how many bytes of a task's block there are to restore.
INLINE u32 coded_size(GLOBAL const DecodeTask *task) { return task->raw ? 0 : task->size; }

ENTRY swap_bytes(GLOBAL u8 *memory, const DecodeArgs args) {
	GLOBAL const DecodeTask *task = own_task(memory, &args);
	GLOBAL u8 *block = memory + task->block;
	u32 size = args.samplesize, end = coded_size(task);
	for (u32 at = size * thread_in_task(&args); at < end; at += size * MEMBERS * args.parts) {
		u64 x = load_sample(block + at, size);
		store_sample(block + at, size, ((u64)swapped(x) << 32 | swapped(x >> 32)) >> (64 - 8 * size));
	}
}

// accumulate replaces differences by their running sums. Each thread adds up a segment of
// one series, learns the totals of the segments before it, and goes over its own again.
ENTRY accumulate(GLOBAL u8 *memory, const DecodeArgs args) {
	SHARED u64 totals[MEMBERS];
	GLOBAL const DecodeTask *task = own_task(memory, &args);
	// Neighbouring threads take neighbouring channels, which share cache lines.
	u32 abreast = MEMBERS / args.segments, series = GROUP % args.parts * abreast + MEMBER % abreast;
	u32 size = args.samplesize, step = size * args.channels, row = series / args.channels;
	u32 row_bytes = row < task->rows ? coded_size(task) / task->rows : 0;
	u32 segment_bytes = (row_bytes / step + args.segments - 1) / args.segments * step;
	u32 start = MEMBER / abreast * segment_bytes, end = min(start + segment_bytes, row_bytes);
	u32 from = task->block + row * row_bytes + series % args.channels * size, to = from + args.tosums;
	u64 sum = 0;
#pragma unroll 1
	for (u32 at = start; at < end; at += step) sum += load_sample(memory + (from + at), size);
	totals[MEMBER] = sum;
	group_barrier();
	sum = 0;
#pragma unroll 1
	for (u32 i = MEMBER % abreast; i < MEMBER; i += abreast) sum += totals[i];
#pragma unroll 1
	for (u32 at = start; at < end; at += step) store_sample(memory + (to + at), size, sum += load_sample(memory + (from + at), size));
}

// join_float_planes makes samples of each row's planes of bytes, the most significant first.
ENTRY join_float_planes(GLOBAL u8 *memory, const DecodeArgs args) {
	GLOBAL const DecodeTask *task = own_task(memory, &args);
	GLOBAL const u8 *sums = memory + (task->block + args.tosums);
	u32 size = args.samplesize, samples = coded_size(task) / size, in_row = samples / task->rows;
	for (u32 i = thread_in_task(&args); i < samples; i += MEMBERS * args.parts) {
		u32 x = i % in_row;
		u64 sample = 0;
#pragma unroll 1
		for (u32 plane = 0; plane < size; plane++) sample = sample << 8 | sums[(i - x) * size + plane * in_row + x];
		store_sample(memory + task->block + i * size, size, sample);
	}
}

// join_halves interleaves a block's even and odd bytes. Every difference but the first was
// stored plus 128, which leaves every other sum with its top bit flipped.
ENTRY join_halves(GLOBAL u8 *memory, const DecodeArgs args) {
	GLOBAL const DecodeTask *task = own_task(memory, &args);
	GLOBAL const u8 *sums = memory + (task->block + args.tosums);
	GLOBAL u16 *block = (GLOBAL u16 *)(memory + task->block);
	u32 pairs = coded_size(task) / 2;
	for (u32 i = thread_in_task(&args); i < pairs; i += MEMBERS * args.parts)
		block[i] = (sums[i] ^ i % 2 << 7) | (sums[pairs + i] ^ (pairs + i) % 2 << 7) << 8;
}
