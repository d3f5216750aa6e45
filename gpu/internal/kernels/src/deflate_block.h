// A block is the input of one deflate block. It is cut into a segment for each thread.
// A thread lists the matches that start in its segment, and later codes them and the
// literals between them.

// A shorter segment would add more rounds to the scan than it saves work.
#define LEAST_SEGMENT 128u

// A listed match is one word: its place in the segment, its length less one, and the
// index of its distance in the advice. It is not yet split into pieces of MAX_MATCH.
#define PLACE_BITS 11
#define LENGTH_BITS 18
#if MAX_BLOCK > GROUP_SIZE << PLACE_BITS || MAX_BLOCK > 1 << LENGTH_BITS || MAX_DISTANCES > 7
#error "A match does not fit in a word."
#endif

typedef struct { u32 at, length, distance; } Match;

typedef struct {
	Slice src, bytes; // The bytes are src from start on.
	u32 start, segment_size;
	// These are in scratch memory. The first two have a bit for each byte: whether a match
	// starts there, and whether it equals the byte before.
	GLOBAL u32 *starts, *runs, *matches;
} Block;

INLINE Block new_block(Slice plane, u32 start, u32 end, GLOBAL u32 *scratch) {
	u32 words = (end - start) / 32;
	u32 segment_size = max(LEAST_SEGMENT, (words + GROUP_SIZE) / GROUP_SIZE * 32);
	Block b = {slice(plane, 0, end), slice(plane, start, end), start, min(segment_size, MAX_BLOCK / GROUP_SIZE),
		scratch, scratch + words, scratch + 2 * words};
	return b;
}

typedef struct { u32 min_length, count, distances[1 + MAX_DISTANCES]; } Advice;

// A Parse is the division of a block into matches and literals.
typedef struct {
	Advice advice;
	// A thread codes from its own bound up to the next. That is its segment, but for the
	// matches that reach into it and out of it.
	u32 bounds[GROUP_SIZE + 1];
	u32 listed[GROUP_SIZE]; // how many matches each thread has
} Parse;

// matches_of returns a thread's list. It has room for matches of the least length, end to end.
INLINE GLOBAL u32 *matches_of(const Block *b, u32 member) { return b->matches + member * (b->segment_size / 8); }
#if LEAST_MIN_LENGTH < 8
#error "The lists of matches need more room."
#endif

// nth_match returns one of a thread's matches. After the last comes an empty one, at the
// thread's end.
INLINE Match nth_match(const Block *b, LOCAL const Parse *p, u32 member, u32 n) {
	Match m = {p->bounds[member + 1], 0, 0};
	if (n < p->listed[member]) {
		u32 word = matches_of(b, member)[n];
		m.at = member * b->segment_size + word % (1 << PLACE_BITS);
		m.length = (word >> PLACE_BITS) % (1 << LENGTH_BITS) + 1;
		m.distance = p->advice.distances[word >> (PLACE_BITS + LENGTH_BITS)];
	}
	return m;
}

// first_piece returns how much of a match's length the next symbol takes.
INLINE u32 first_piece(u32 length) { return length > MAX_MATCH ? min(MAX_MATCH, length - MIN_MATCH) : length; }

INLINE bool is_matched(const Block *b, LOCAL const Parse *p, u32 at) {
	u32 member = at / b->segment_size;
	FOR (; p->bounds[member] > at;) member--;
	EACH(n, p->listed[member]) {
		Match m = nth_match(b, p, member, n);
		if (at - m.at < m.length) return true;
	}
	return false;
}

// A Symbol is followed by the low bits of a value, of which there are extra.
typedef struct { u32 symbol, value, extra; } Symbol;

INLINE Symbol length_symbol(u32 length) {
	u32 value = length - MIN_MATCH, extra = bit_length(value | 4) - 3;
	Symbol s = {FIRST_LENGTH + 4 * extra + (value >> extra), value, extra};
	if (length == MAX_MATCH) s.symbol = MAIN_SYMBOLS - 1, s.extra = 0;
	return s;
}

INLINE Symbol distance_symbol(u32 distance) {
	u32 value = distance - 1, extra = bit_length(value | 2) - 2;
	Symbol s = {2 * extra + (value >> extra), value, extra};
	return s;
}
