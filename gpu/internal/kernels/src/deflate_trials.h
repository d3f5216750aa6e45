// These functions tell whether the CPU would go on to search a block.

// A Trials is their working memory.
typedef struct {
	u32 table[1 << INDEX_BITS];
	u32 repeats[TRIALS_PER_WINDOW]; // whether each trial of repeats_elsewhere found a match
	u32 tried[SMOOTH_SAMPLES], length[SMOOTH_SAMPLES], found[SMOOTH_SAMPLES];
} Trials;

INLINE bool looks_synthetic(const Block *b, LOCAL const BlockCodes *c, u32 literals) {
	return SYNTHETIC_ONE_IN * literals < b->bytes.size && NOISE_BITS * literals > c->size;
}

INLINE u32 hash(u64 word, u32 bytes, u32 size) {
	return (word << (64 - 8 * bytes)) * ((u64)GOLDEN_RATIO_HIGH << 32 | GOLDEN_RATIO_LOW) >> (64 - size);
}

INLINE bool covers(LOCAL const Advice *a, Slice src, u32 at) {
	EACH(i, a->count) {
		u32 distance = a->distances[i];
		if (distance <= at && has_match(src, at, distance, shortest(a->min_length, distance))) return true;
	}
	return false;
}

TOGETHER bool repeats_elsewhere(LOCAL Trials *t, LOCAL const Advice *a, const Block *b, LOCAL const BlockCodes *c) {
	u32 size = min(b->bytes.size, WINDOW), skip = (b->bytes.size - size) / 2;
	Slice data = slice(b->bytes, skip, skip + size);
	DEALT(i, 1u << INDEX_BITS) t->table[i] = 0;
	DEALT(i, TRIALS_PER_WINDOW) t->repeats[i] = 0;
	group_barrier();
	u32 key = min(a->min_length / 2, 8u), indexed = MEMBER * INDEX_STRIDE, tried = 0, found = 0;
	FOR (u32 from = size / 4; from + INDEX_STRIDE + MIDDLE_MIN_LENGTH <= size; from += size / TRIALS_PER_WINDOW + INDEX_STRIDE + 1) {
		// The CPU's table keeps the last position with each hash, which is the greatest.
		FOR (; indexed < from; indexed += GROUP_SIZE * INDEX_STRIDE) atomic_max(&t->table[hash(load(data, indexed), key, INDEX_BITS)], indexed);
		group_barrier();
		bool is_trial = !covers(a, data, from);
		DEALT(i, is_trial ? INDEX_STRIDE : 0) {
			u32 at = from + i, earlier = t->table[hash(load(data, at), key, INDEX_BITS)];
			u32 n = earlier < at ? match_length(data, at, at - earlier, TRIAL_LENGTH) : 0;
			if (n >= min(a->min_length, MIDDLE_MIN_LENGTH) && cost_more_than(c, slice(data, at, at + n), BEYOND_CHANCE + n) && !covers(a, data, at)) atomic_or(&t->repeats[tried], 1u);
		}
		tried += is_trial;
		group_barrier();
	}
	EACH(i, tried) found += t->repeats[i];
	return found >= LEAST_FINDS && REPEATS_ONE_IN * found >= tried;
}

INLINE u32 reach(Slice data) { return min((u32)NEARBY, data.size / NEARBY_ONE_IN); }
INLINE u32 smooth_sample(Slice data, u32 i) { return reach(data) + sample_position(i, data.size - reach(data) - LONGEST_TEXT); }

TOGETHER bool looks_smooth(LOCAL Trials *t, const Block *b, LOCAL const Parse *p, LOCAL const BlockCodes *c, u32 literals) {
	Slice data = b->bytes;
	u32 samples = data.size < LEAST_SMOOTH_BLOCK || c->size > NOISE_BITS * literals ? 0 : SMOOTH_SAMPLES, tried = 0, found = 0;
	DEALT(i, samples) {
		u32 at = smooth_sample(data, i), n = MIN_MATCH;
		while (n <= LONGEST_TEXT && !cost_more_than(c, slice(data, at, at + n), MATCH_BITS)) n++;
		t->tried[i] = !is_matched(b, p, at), t->found[i] = 0;
		t->length[i] = t->tried[i] && n <= LONGEST_TEXT ? n : 0;
	}
	group_barrier();
	EACH(i, samples) {
		u32 at = smooth_sample(data, i);
		u64 text = load(data, at);
		DEALT(back, t->length[i] > 0 ? reach(data) : 0) {
			if (first_bytes(load(data, at - 1 - back) ^ text, t->length[i]) == 0) atomic_or(&t->found[i], 1u);
		}
	}
	group_barrier();
	FOR (u32 i = 0; i < samples && (tried < PATIENCE || found > 0); i++) tried += t->tried[i], found += t->found[i];
	return found >= LEAST_FINDS && SMOOTH_ONE_IN * found >= tried;
}
