// What every kernel shares: its arguments, its loads and stores, and counting.

// These repeat sample.Type, kernel.Event, and this package's Go declarations.
enum { U8 = 1, I8, U16, I16, U32, I32, F16, F32, F64, UNIT16 };
enum { OVERFLOWED, CLAMPED, INEXACT, ABOVE_SCALE, MISSING, NOT_A_NUMBER, ERASED, NUM_EVENTS };
enum {
	HAS_NODATA = 1 << 0,
	SYMMETRIC = 1 << 1,
	RESERVE = 1 << 2,
	TRUNCATE = 1 << 3,
	TO_INFINITY = 1 << 4,
	KEPT = 1 << 5,
	IDENTITY = 1 << 6,
	PACKS_EXACTLY = 1 << 7,
	SPARES_CLEAR = 1 << 8
};
enum { WIDTH = 8, WORDS = 4, STRIPES = 32, STRIPE_WORDS = 32 };

typedef struct {
	// The bits of doubles, since not every device has the type.
	u64 mul, add, div, ceiling, nodata, fill, least, lo, hi;
} Wide;

typedef struct {
	float factor, ceiling, nodata, bias;
	u32 fill;
} Narrow;

typedef struct {
	Wide wide;
	Narrow narrow;
	float rows[3][4];
	u32 from, to, flags;
	u32 samples, width;
	u32 dst, src, counters, other;
} Args;

#define KERNEL(name) ENTRY name(GLOBAL u8 *memory, const Args args)
#define UNROLLED(i, n) _Pragma("unroll") for (u32 i = 0; i < (n); i++)

INLINE bool is_nan(float x) { return x != x; }

// A Tally holds four bits for each event, enough for one thread's samples.
typedef u32 Tally;

INLINE Tally one(u32 event) { return 1u << 4 * event; }

// report adds a tally to the counters, and touches no memory if it is empty.
// Groups take turns at the stripes, as atomics on one address would queue.
INLINE void report(GLOBAL u8 *counters, Tally tally) {
	if (!team_any(tally)) return;
	GLOBAL u32 *stripe = (GLOBAL u32 *)counters + GROUP % STRIPES * STRIPE_WORDS;
	UNROLLED(event, NUM_EVENTS) {
		u32 count = tally >> 4 * event & 15;
		if (!team_any(count)) continue;
		count = team_sum(count);
		if (THREAD % TEAM_SIZE == 0) atomic_add(stripe + event, count);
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

INLINE void load16(u32 *samples, GLOBAL const u8 *lane, const Args *args) {
	u32 words[WORDS];
	load_words(words, lane, THREAD);
	UNROLLED(i, WIDTH) samples[i] = words[i / 2] >> i % 2 * 16 & 0xffff;
}

INLINE void load32(u32 *samples, GLOBAL const u8 *lane, const Args *args) {
	UNROLLED(i, 2) load_words(samples + WORDS * i, lane, 2 * THREAD + i);
}

// load_float gives the bits of floats, from a lane of halves or of floats.
INLINE void load_float(u32 *samples, GLOBAL const u8 *lane, const Args *args) {
	if (args->from == F32) {
		load32(samples, lane, args);
		return;
	}
	load16(samples, lane, args);
	UNROLLED(i, WIDTH) samples[i] = float_bits(half_value(samples[i]));
}

INLINE void store16(const u32 *samples, GLOBAL u8 *lane) {
	u32 words[WORDS];
	UNROLLED(i, WORDS) words[i] = (samples[2 * i] & 0xffff) | samples[2 * i + 1] << 16;
	store_words(words, lane, THREAD);
}

INLINE void store32(const u32 *samples, GLOBAL u8 *lane) {
	UNROLLED(i, 2) store_words(samples + WORDS * i, lane, 2 * THREAD + i);
}

// VECTOR_KERNEL defines a kernel that takes WIDTH samples a thread. The block
// after it returns the new bits of one sample of dst, from v (the bits of src),
// old (those of dst, if load_dst reads them) and args, and may add to *tally.
#define VECTOR_KERNEL(name, load_src, load_dst, store) \
	INLINE u32 name##_one(u32 v, u32 old, const Args *args, Tally *tally); \
	KERNEL(name) { \
		Tally tally = 0; \
		if (THREAD * WIDTH < args.samples) { \
			u32 src[WIDTH], dst[WIDTH], left = args.samples - THREAD * WIDTH; \
			load_src(src, memory + args.src, &args); \
			load_dst(dst, memory + args.dst, &args); \
			UNROLLED(i, WIDTH) { \
				Tally events = 0; \
				dst[i] = name##_one(src[i], dst[i], &args, &events); \
				if (i < left) tally += events; \
			} \
			store(dst, memory + args.dst); \
		} \
		report(memory + args.counters, tally); \
	} \
	INLINE u32 name##_one(u32 v, u32 old, const Args *args, Tally *tally)

INLINE void unread(u32 *samples, GLOBAL const u8 *lane, const Args *args) {
	UNROLLED(i, WIDTH) samples[i] = 0;
}
