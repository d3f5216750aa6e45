// This decodes zlib streams (RFC 1950 and 1951), with a work-group for each chunk.
//
// A Huffman decoder that starts at a wrong bit soon falls into step with a right one. So
// each member takes a span of the input and guesses that a token starts where the span
// does. It then starts again from where its neighbour really ended, until no start changes.
// That gives each member's place in the output, and it decodes its span a last time into a
// window of cells, one for each byte. The whole group then turns the cells into bytes.

enum {
	SPAN_BITS = 512,
	CELLS_EACH = 8,
	TILE_CELLS = CELLS_EACH * MEMBERS,
	WINDOW_CELLS = 5 * TILE_CELLS,
	// A cell holds a byte, or LAST_BYTE plus the distance back to an equal byte.
	LAST_BYTE = 255,
	END_OF_BLOCK = 256,
	USED_MAIN_SYMBOLS = 286,
	USED_DISTANCE_SYMBOLS = 30,
	LENGTH_SYMBOLS = 19,
	ADLER_MODULUS = 65521,
};

enum { STORED_BLOCK, FIXED_BLOCK, DYNAMIC_BLOCK };

typedef struct {
	Code main, distances;
	u8 lengths[MAIN_SYMBOLS + DISTANCE_SYMBOLS];
	u32 exits[MEMBERS];
	u16 window[WINDOW_CELLS];
	Pool pool;
} Workspace;

// Every member has its own Stream. They agree on all but the last three fields.
typedef struct {
	Payload payload;
	GLOBAL u8 *block;
	u32 bit, filled, size;
	bool sound;
	// These cover only the bytes that this member wrote.
	bool reaches_outside;
	u32 sum;
	u64 weighted_sum;
} Stream;

INLINE void write_byte(Stream *s, u32 at, u32 byte) {
	s->block[at] = byte;
	s->sum += byte;
	s->weighted_sum += (s->size - at) * byte; // This fits 32 bits in blocks of up to 16 MiB.
}

// A Token is a literal or a match: length equal cells. Anything else has no length, and
// its cell is END_OF_BLOCK unless it is invalid.
typedef struct { u32 length, cell; } Token;

INLINE Token read_token(Reader *r, LOCAL const Workspace *w) {
	u32 symbol = read_symbol(r, &w->main);
	Token token = {symbol <= LAST_BYTE, symbol};
	if (symbol <= END_OF_BLOCK || symbol >= USED_MAIN_SYMBOLS) return token;
	u32 n = symbol - (END_OF_BLOCK + 1), extra = max(n / 4, 1u) - 1;
	u32 length = symbol == USED_MAIN_SYMBOLS - 1 ? 258 : 3 + ((n - 4 * extra) << extra) + take(r, extra);
	n = read_symbol(r, &w->distances);
	if (n >= USED_DISTANCE_SYMBOLS) return token;
	extra = max(n / 2, 1u) - 1;
	token.length = length;
	token.cell = LAST_BYTE + 1 + ((n - 2 * extra) << extra) + take(r, extra);
	return token;
}

// A Span is the tokens from the bit start to the bit exit, which make length bytes.
typedef struct {
	u32 start, exit, length;
	bool stops; // It ends with the block, or with a fault, and then its exit is NONE.
} Span;

// measure reads every token that starts before the bit limit.
INLINE Span measure(Payload payload, LOCAL const Workspace *w, u32 start, u32 limit) {
	Reader r = reader_at(payload, start);
	Token token = {1, 0};
	u32 length = 0;
	while (token.length != 0 && position(&r) < min(limit, payload.end)) {
		token = read_token(&r, w);
		length += token.length;
	}
	bool fault = position(&r) >= payload.end || (token.length == 0 && token.cell != END_OF_BLOCK);
	Span span = {start, fault ? NONE : position(&r), length, fault || token.length == 0};
	return span;
}

// group_synchronise returns this member's span of the input that comes next, which is empty
// if an earlier one stops. It moves the stream past them all, and sets *stops if one does.
INLINE Span group_synchronise(Stream *s, LOCAL Workspace *w, bool *stops) {
	u32 start = s->bit + MEMBER * SPAN_BITS, limit = start + SPAN_BITS, verdict;
	Span span = {NONE, NONE, 0, false};
	// The verdict is twice the first member that must start again, or twice the first that
	// stops, plus 1. All before it are right, so each turn settles at least one more.
	do {
		if (start != span.start) span = measure(s->payload, w, start, limit);
		w->exits[MEMBER] = span.stops ? NONE : span.exit;
		group_barrier();
		if (MEMBER > 0 && w->exits[MEMBER - 1] != NONE) start = w->exits[MEMBER - 1];
		verdict = group_min(&w->pool, start != span.start ? 2 * MEMBER : span.stops ? 2 * MEMBER + 1 : NONE);
	} while (verdict % 2 == 0);
	u32 last = min(verdict / 2, MEMBERS - 1u);
	if (MEMBER > last) span.length = 0;
	s->bit = group_min(&w->pool, MEMBER == last ? span.exit : NONE);
	*stops = verdict != NONE;
	return span;
}

// group_resolve writes the bytes for a tile of count cells, which follow those that are
// filled. A cell that points to another takes over that one's distance too, so a chain of
// matches halves with each turn.
INLINE void group_resolve(Stream *s, LOCAL u16 *tile, u32 count, LOCAL Pool *pool) {
	u32 cells[CELLS_EACH];
	bool pending;
	do {
		u32 all = 0;
#pragma unroll
		for (u32 n = 0; n < CELLS_EACH; n++) {
			u32 i = n * MEMBERS + MEMBER, cell = i < count ? tile[i] : 0, distance = cell - LAST_BYTE;
			if (cell > LAST_BYTE + i) {
				cell = s->block[s->filled + i - distance];
			} else if (cell > LAST_BYTE) {
				cell = tile[i - distance];
				if (cell > LAST_BYTE) cell += distance;
			}
			cells[n] = cell;
		}
#pragma unroll
		for (u32 n = 0; n < CELLS_EACH; n++) all |= cells[n];
		pending = group_min(pool, all <= LAST_BYTE) == 0;
#pragma unroll
		for (u32 n = 0; n < CELLS_EACH; n++) {
			u32 i = n * MEMBERS + MEMBER;
			tile[i] = cells[n];
			if (!pending && i < count) write_byte(s, s->filled + i, cells[n]);
		}
		group_barrier();
	} while (pending);
	s->filled += count;
}

// group_expand writes the bytes of every member's span.
INLINE void group_expand(Stream *s, LOCAL Workspace *w, Span span) {
	Sums sums = group_sums(&w->pool, span.length);
	s->sound = s->bit != NONE && sums.total <= s->size - s->filled;
	u32 at = s->filled + sums.before, own_end = at + span.length, end = s->filled + (s->sound ? sums.total : 0);
	Reader r = reader_at(s->payload, span.start);
	Token token = {0, 0};
	while (s->filled < end) {
		u32 base = s->filled, window_end = min(end, base + WINDOW_CELLS), limit = min(own_end, window_end);
		while (at < limit) {
			if (token.length == 0) token = read_token(&r, w);
			if (token.cell > LAST_BYTE + at) {
				s->reaches_outside = true;
				token.cell = 0;
			}
			u32 count = min(token.length, limit - at);
#pragma unroll 1
			for (u32 i = 0; i < count; i++) w->window[at - base + i] = token.cell;
			at += count;
			token.length -= count;
		}
		group_barrier();
		do group_resolve(s, w->window + (s->filled - base), min(window_end - s->filled, (u32)TILE_CELLS), &w->pool);
		while (s->filled < window_end);
	}
}

// read_lengths reads count code lengths, and returns the bit after them or NONE.
INLINE u32 read_lengths(Reader r, LOCAL const Code *code, LOCAL u8 *lengths, u32 count) {
	u32 length = NONE;
	for (u32 i = 0; i < count;) {
		u32 symbol = read_symbol(&r, code), repeat = 1;
		if (symbol <= CODE_BITS) {
			length = symbol;
		} else if (symbol == 16) {
			repeat = 3 + take(&r, 2);
		} else {
			length = 0;
			repeat = symbol == 17 ? 3 + take(&r, 3) : 11 + take(&r, 7);
		}
		if (symbol == NO_SYMBOL || length == NONE || repeat > count - i) return NONE;
#pragma unroll 1
		for (; repeat > 0; repeat--) lengths[i++] = length;
	}
	return position(&r);
}

CONSTANT u8 length_symbol_order[LENGTH_SYMBOLS] = {16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15};

// group_read_codes builds the two codes of a fixed or a dynamic block.
INLINE void group_read_codes(Stream *s, LOCAL Workspace *w, bool dynamic) {
	u32 mains = MAIN_SYMBOLS, distances = DISTANCE_SYMBOLS;
	if (dynamic) {
		Reader r = reader_at(s->payload, s->bit);
		mains = 257 + take(&r, 5);
		distances = 1 + take(&r, 5);
		u32 given = 4 + take(&r, 4), bit = position(&r);
		r = reader_at(s->payload, bit + 3 * min(MEMBER, given));
		if (MEMBER < LENGTH_SYMBOLS) w->lengths[length_symbol_order[MEMBER]] = MEMBER < given ? take(&r, 3) : 0;
		bool valid = group_build(&w->main, w->lengths, LENGTH_SYMBOLS) && mains <= USED_MAIN_SYMBOLS && distances <= USED_DISTANCE_SYMBOLS;
		r = reader_at(s->payload, bit + 3 * given);
		s->bit = group_min(&w->pool, valid && MEMBER == 0 ? read_lengths(r, &w->main, w->lengths, mains + distances) : NONE);
	} else {
#pragma unroll 1
		for (u32 i = MEMBER; i < mains + distances; i += MEMBERS) w->lengths[i] = i < 144 ? 8 : i < 256 ? 9 : i < 280 ? 7 : i < mains ? 8 : 5;
	}
	s->sound = s->bit != NONE;
#pragma unroll 1
	for (u32 i = 0; i < 2; i++)
		s->sound &= group_build(i ? &w->distances : &w->main, w->lengths + i * mains, !s->sound ? 0 : i ? distances : mains);
}

INLINE void copy_stored_block(Stream *s) {
	u32 first = (s->bit + 7) / 8 + 4;
	Reader r = reader_at(s->payload, 8 * (first - 4));
	u32 count = take(&r, 16), complement = take(&r, 16);
	s->bit = 8 * (first + count);
	s->sound = (count ^ complement) == 0xffff && s->bit <= s->payload.end && count <= s->size - s->filled;
	if (!s->sound) return;
	GLOBAL const u8 *from = (GLOBAL const u8 *)s->payload.words + first;
	for (u32 i = MEMBER; i < count; i += MEMBERS) write_byte(s, s->filled + i, from[i]);
	s->filled += count;
}

INLINE bool is_zlib_header(u32 header) {
	// The mask covers the method, the bit that makes a window too large, and that of a dictionary.
	return (header & 0x8f20) == 0x0800 && header % 31 == 0;
}

// group_verify reports whether the stream has filled the block, and ends with its Adler-32.
INLINE bool group_verify(Stream *s, LOCAL Pool *pool) {
	u32 low = (1 + group_sums(pool, s->sum).total) % ADLER_MODULUS;
	u32 high = (s->size + group_sums(pool, s->weighted_sum % ADLER_MODULUS).total) % ADLER_MODULUS;
	bool inside = group_min(pool, !s->reaches_outside);
	u32 trailer = (s->bit + 7) / 8 * 8;
	return s->sound && inside && s->filled == s->size && trailer + 32 <= s->payload.end &&
		swapped((u32)reader_at(s->payload, trailer).held) == (high << 16 | low);
}

ENTRY inflate(GLOBAL u8 *memory, const DecodeArgs args) {
	SHARED Workspace w;
	GLOBAL DecodeTask *task = own_task(memory, &args);
	Payload payload = payload_of(memory, task);
	bool sound = !task->raw && is_zlib_header(swapped((u32)reader_at(payload, payload.start).held) >> 16), last = false;
	Stream s = {payload, memory + task->block, payload.start + 16, 0, task->size, sound, false, 0, 0};
	for (u32 blocks = most_restarts(s.size); blocks > 0 && s.sound && !last; blocks--) {
		Reader r = reader_at(payload, s.bit);
		last = take(&r, 1);
		u32 type = take(&r, 2);
		s.bit += 3;
		if (type == STORED_BLOCK) copy_stored_block(&s);
		bool ended = type != FIXED_BLOCK && type != DYNAMIC_BLOCK;
		s.sound &= type <= DYNAMIC_BLOCK;
		if (!ended) group_read_codes(&s, &w, type == DYNAMIC_BLOCK);
		while (s.sound && !ended) group_expand(&s, &w, group_synchronise(&s, &w, &ended));
		group_barrier();
	}
	bool verified = group_verify(&s, &w.pool) && last;
	if (MEMBER == 0) task->refused = !verified && !task->raw;
}
