// What every kernel shares: its arguments, its loads and stores, and counting.

#define KERNEL(name) ENTRY name(GLOBAL u8 *memory, const Args args)
#define UNROLLED(i, n) _Pragma("unroll") for (u32 i = 0; i < (n); i++)

INLINE bool is_nan(float x) { return x != x; }

// A Tally holds four bits for each event, enough for half of a thread's samples.
typedef u32 Tally;

INLINE Tally tally_of(u32 event) { return 1u << 4 * event; }

// report adds two tallies to the counters, and touches no memory if they are empty.
// Groups take turns at the stripes, as atomics on one address would queue.
INLINE void report(GLOBAL u8 *counters, Tally first, Tally second) {
	if (!team_any(first | second)) return;
	GLOBAL u32 *stripe = (GLOBAL u32 *)counters + GROUP % STRIPES * STRIPE_WORDS;
	UNROLLED(event, NUM_EVENTS) {
		u32 count = (first >> 4 * event & 15) + (second >> 4 * event & 15);
		if (!team_any(count)) continue;
		count = team_sum(count);
		// Asking again lets the compiler drop the events that a kernel never counts.
		if (count != 0 && THREAD % TEAM_SIZE == 0) atomic_add(stripe + event, count);
	}
}

// Lanes are aligned and padded, so a thread always moves whole vectors.

INLINE void load_words(u32 *words, GLOBAL const u8 *lane, u32 vector) {
	uint4 v = ((GLOBAL const uint4 *)lane)[vector];
	words[0] = v.x, words[1] = v.y, words[2] = v.z, words[3] = v.w;
}

INLINE void store_words(const u32 *words, GLOBAL u8 *lane, u32 vector) {
	((GLOBAL uint4 *)lane)[vector] = make_uint4(words[0], words[1], words[2], words[3]);
}

// A thread of a vector kernel takes WIDTH samples, in runs of as many as one
// vector of its widest lane holds. The TILE threads of a tile take turns at the
// runs, so that each of their loads and stores covers one stretch of memory.

// run_index says which run of the lane is the thread's nth.
INLINE u32 run_index(u32 n, u32 run) { return THREAD / WARP * (WARP * WIDTH / run) + THREAD % WARP + n * WARP; }

// loaded_run repeats the last run beyond the end, so that no load waits for a branch.
INLINE u32 loaded_run(u32 n, u32 run, const Args *args) { return min(run_index(n, run), (args->samples - 1) / run); }

INLINE void load16(u32 *samples, GLOBAL const u8 *lane, u32 run, const Args *args) {
	u32 words[WIDTH / 2];
	UNROLLED(n, WIDTH / run) {
		if (run == 2 * WORDS) {
			load_words(words + WORDS * n, lane, loaded_run(n, run, args));
		} else {
			u64 pair = ((GLOBAL const u64 *)lane)[loaded_run(n, run, args)];
			words[2 * n] = (u32)pair, words[2 * n + 1] = (u32)(pair >> 32);
		}
	}
	UNROLLED(i, WIDTH) samples[i] = words[i / 2] >> i % 2 * 16 & 0xffff;
}

INLINE void load32(u32 *samples, GLOBAL const u8 *lane, u32 run, const Args *args) {
	UNROLLED(n, WIDTH / WORDS) load_words(samples + WORDS * n, lane, loaded_run(n, run, args));
}

// load_float gives the bits of floats, from a lane of halves or of floats.
INLINE void load_float(u32 *samples, GLOBAL const u8 *lane, u32 run, const Args *args) {
	if (args->from == F32) {
		load32(samples, lane, run, args);
		return;
	}
	load16(samples, lane, run, args);
	UNROLLED(i, WIDTH) samples[i] = float_bits(half_value(samples[i]));
}

INLINE void load_nothing(u32 *samples, GLOBAL const u8 *lane, u32 run, const Args *args) {
	UNROLLED(i, WIDTH) samples[i] = 0;
}

INLINE void store16(const u32 *samples, GLOBAL u8 *lane, u32 run, u32 index) {
	u32 words[WORDS];
	UNROLLED(i, run / 2) words[i] = samples[2 * i] + samples[2 * i + 1] * 0x10000;
	if (run == 2 * WORDS) store_words(words, lane, index);
	else ((GLOBAL u64 *)lane)[index] = words[0] | (u64)words[1] << 32;
}

INLINE void store32(const u32 *samples, GLOBAL u8 *lane, u32 run, u32 index) { store_words(samples, lane, index); }

// VECTOR_KERNEL defines a kernel whose runs have run samples. The block after it
// returns the new bits of one sample of dst, from v (the bits of src), old (those
// of dst, if load_dst reads them) and args, and may add to *tally.
#define VECTOR_KERNEL(name, run, load_src, load_dst, store) \
	INLINE u32 name##_one(u32 v, u32 old, const Args *args, Tally *tally); \
	KERNEL(name) { \
		Tally tallies[2] = {0, 0}; \
		u32 src[WIDTH], dst[WIDTH]; \
		load_src(src, memory + args.src, run, &args); \
		load_dst(dst, memory + args.dst, run, &args); \
		UNROLLED(n, WIDTH / run) { \
			int left = args.samples - run_index(n, run) * run; \
			UNROLLED(i, run) { \
				Tally events = 0; \
				u32 at = n * run + i; \
				dst[at] = name##_one(src[at], dst[at], &args, &events); \
				if ((int)i < left) tallies[2 * at / WIDTH] += events; \
			} \
			if (left > 0) store(dst + n * run, memory + args.dst, run, run_index(n, run)); \
		} \
		report(memory + args.counters, tallies[0], tallies[1]); \
	} \
	INLINE u32 name##_one(u32 v, u32 old, const Args *args, Tally *tally)
