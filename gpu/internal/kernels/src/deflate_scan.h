// The scan finds the matches at the distances that the probe advises.

// scanned_words returns how many words of b->starts and b->runs are in use. The CPU looks
// for starts in whole stretches of 64 bytes only.
INLINE u32 scanned_words(const Block *b, LOCAL const Advice *a) { return a->count > 0 ? b->bytes.size / 64 * 2 : 0; }

// compare has a bit for each of the 64 bytes from 32*word on, which is set if the byte
// equals the one at that distance.
INLINE u64 compare(const Block *b, u32 distance, u32 word, u32 words) {
	const u64 gather_top_bits = 0x0002040810204081;
	u64 equal = 0;
	EACH(i, 8) {
		u32 at = 32 * word + 8 * i;
		if (at >= 32 * words || b->start + at / 64 * 64 < distance) continue;
		equal |= equal_bytes(load(b->bytes, at), load(b->src, b->start + at - distance)) * gather_top_bits >> 56 << 8 * i;
	}
	return equal;
}

INLINE void mark_starts(const Block *b, LOCAL const Advice *a) {
	u32 words = scanned_words(b, a);
	DEALT(word, words) {
		u32 starts = 0;
		EACH(i, a->count) {
			u32 distance = a->distances[i];
			u64 equal = compare(b, distance, word, words);
			if (distance == 1) b->runs[word] = (u32)equal;
			FOR (u32 have = 1; have < shortest(a->min_length, distance); have *= 2) equal &= equal >> have;
			starts |= (u32)equal;
		}
		b->starts[word] = starts;
	}
}

// run_end returns where the run that has reached a position of the block ends.
INLINE u32 run_end(const Block *b, u32 at, u32 words) {
	FOR (u32 more = 1; more > 0; at += more) {
		more = match_length(b->src, b->start + at, 1, 32 - at % 32);
		FOR (; (at + more) % 32 == 0 && (at + more) / 32 < words && b->runs[(at + more) / 32] == ~0u;) more += 32;
	}
	return at;
}

// longest returns the length of the longest match at a position of the block, and sets
// *index to that of its distance.
INLINE u32 longest(const Block *b, LOCAL const Advice *a, u32 at, u32 *index) {
	u32 length = 0;
	EACH(i, a->count) {
		if (a->distances[i] > b->start + at || length >= MAX_MATCH) continue;
		u32 n = match_length(b->src, b->start + at, a->distances[i], MAX_MATCH);
		if (n > length) length = n, *index = i;
	}
	if (length == MAX_MATCH && a->distances[*index] == 1) length = run_end(b, at + length, scanned_words(b, a)) - at;
	return length;
}

// scan_segment lists the matches that start in a thread's segment, from a position on. It
// sets the next thread's bound, and returns the number of this thread's literals.
INLINE u32 scan_segment(const Block *b, LOCAL Parse *p, u32 from) {
	u32 first = MEMBER * b->segment_size, end = min(first + b->segment_size, b->bytes.size);
	u32 limit = min(end, 32 * scanned_words(b, &p->advice)), next = from, listed = 0, matched = 0;
	FOR (; next < limit;) {
		u32 word = b->starts[next / 32] >> next % 32, index = 0;
		if (word == 0) {
			next = (next | 31) + 1;
			continue;
		}
		next += trailing_zeros(word);
		u32 length = longest(b, &p->advice, next, &index);
		matches_of(b, MEMBER)[listed++] = (next - first) | (length - 1) << PLACE_BITS | index << (PLACE_BITS + LENGTH_BITS);
		next += length, matched += length;
	}
	next = max(next, end);
	p->listed[MEMBER] = listed, p->bounds[MEMBER + 1] = next;
	return next - from - matched;
}

// scan parses the block as the CPU does from start to end, and returns the number of the
// thread's literals.
//
// Each thread guesses that no match reaches into its segment, and scans again whenever the
// thread before it ends somewhere new. Each round settles at least one more thread. Two
// or three are usual, since scans from different places soon fall into step.
TOGETHER u32 scan(const Block *b, LOCAL Parse *p, LOCAL u32 *moved) {
	mark_starts(b, &p->advice);
	if (MEMBER == 0) p->bounds[0] = 0, *moved = 0;
	u32 from = min(MEMBER * b->segment_size, b->bytes.size), literals = 0, round = 0;
	bool stale = true;
	group_barrier();
	do {
		if (stale) literals = scan_segment(b, p, from);
		group_barrier();
		round++;
		stale = from != p->bounds[MEMBER];
		from = p->bounds[MEMBER];
		if (stale) atomic_max(moved, round);
		group_barrier();
	} while (*moved == round);
	return literals;
}
