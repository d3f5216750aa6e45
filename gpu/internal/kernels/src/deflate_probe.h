// The probe samples a block to learn which matches are worth looking for. Each thread
// takes some of the samples.

typedef struct { u32 compared, equal, runs, run_bytes, hits[MAX_DISTANCES]; } ProbeCounts;

INLINE u32 shortest(u32 min_length, u32 distance) { return distance == 1 ? min(min_length, MIDDLE_MIN_LENGTH) : min_length; }

INLINE u32 sample_position(u32 i, u32 n) { return (u64)((i + 1) * GOLDEN_RATIO_HIGH) * n >> 32; }

INLINE bool has_match(Slice src, u32 at, u32 distance, u32 n) { return match_length(src, at, distance, n) == n; }

TOGETHER u32 shortest_paying_match(LOCAL ProbeCounts *counts, Slice src, u32 span) {
	DEALT(i, span > 0 ? ENTROPY_PROBES : 0) {
		u32 at = sample_position(i, span);
		if (has_match(src, at + 1, 1, MAX_MIN_LENGTH - 1)) continue;
		u64 equal = equal_bytes(load(src, at), load(src, at + UNRELATED_DISTANCE));
		atomic_add(&counts->compared, 8u);
		atomic_add(&counts->equal, (u32)((equal >> 7) * 0x0101010101010101 >> 56)); // The product sums the bytes.
	}
	group_barrier();
	if (span == 0) return LEAST_MIN_LENGTH;
	if (8 * counts->equal >= CHEAP_EIGHTHS * counts->compared) return MAX_MIN_LENGTH;
	return MIDDLE_ONE_IN * counts->equal >= counts->compared ? MIDDLE_MIN_LENGTH : LEAST_MIN_LENGTH;
}

TOGETHER void probe(LOCAL Advice *a, LOCAL ProbeCounts *counts, const Block *b, const EncodeArgs *args) {
	DEALT(i, sizeof(ProbeCounts) / sizeof(u32)) ((LOCAL u32 *)counts)[i] = 0;
	group_barrier();
	u32 first = b->start + 1, span = max(b->src.size, first + MAX_MIN_LENGTH) - first - MAX_MIN_LENGTH;
	u32 samples = span > 0 ? LEAST_PROBES + span / BYTES_PER_PROBE : 0;
	u32 min_length = shortest_paying_match(counts, slice(b->src, first, b->src.size), span);
	DEALT(i, samples) {
		u32 at = first + sample_position(i, span), run = match_length(b->src, at, 1, PROBED_RUN);
		if (run >= shortest(min_length, 1)) {
			atomic_add(&counts->runs, 1u);
			atomic_add(&counts->run_bytes, run);
			continue;
		}
		EACH(j, MAX_DISTANCES) {
			u32 distance = args->likely[j];
			if (distance == 0 || distance > at || !has_match(b->src, at, distance, min_length)) continue;
			atomic_add(&counts->hits[j], 1u);
			break;
		}
	}
	group_barrier();
	if (MEMBER == 0) {
		a->min_length = min_length, a->count = 0;
		if (counts->run_bytes > PAYING_RUN * samples || (min_length == LEAST_MIN_LENGTH && DEAR_RUNS_PER_PROBE * counts->run_bytes > samples))
			a->distances[a->count++] = 1;
		EACH(j, MAX_DISTANCES) {
			if (counts->hits[j] * HIT_SCALE > (samples - counts->runs) * min_length) a->distances[a->count++] = args->likely[j];
		}
	}
	group_barrier();
}
