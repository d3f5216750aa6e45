// This file chooses the Huffman codes of a block, and writes with them.

typedef struct { u8 symbol, extra; } HeaderItem;

typedef struct {
	Code main, distance, header;
	HeaderItem items[MAIN_SYMBOLS + DIST_SYMBOLS];
	u32 main_used, distance_used, header_used, item_count;
	u32 fixed;
	u32 extra_bits, header_size, size; // These are in bits.
	Tree tree;
} BlockCodes;

INLINE u32 header_extra(u32 symbol) { return symbol == REPEAT_LAST ? 2 : symbol == FEW_ZEROS ? 3 : symbol == MANY_ZEROS ? 7 : 0; }

INLINE u32 fixed_length(u32 symbol) { return symbol >= 144 && symbol < 256 ? 9 : symbol >= 256 && symbol < 280 ? 7 : 8; }

INLINE void append_items(LOCAL BlockCodes *c, LOCAL const u8 *lengths, u32 n) {
	FOR (u32 i = 0, run; i < n; i += run) {
		u32 symbol = lengths[i], extra = 0, limit = min(n - i, symbol == 0 ? 138u : 6u);
		FOR (run = 1; run < limit && lengths[i + run] == symbol;) run++;
		if (symbol == 0 && run >= 11) symbol = MANY_ZEROS, extra = run - 11;
		else if (symbol == 0 && run >= 3) symbol = FEW_ZEROS, extra = run - 3;
		else if (run >= 3 && i > 0 && i + 4 <= n && lengths[i - 1] == symbol) symbol = REPEAT_LAST, extra = run - 3;
		else run = 1;
		LOCAL HeaderItem *item = &c->items[c->item_count++];
		item->symbol = symbol, item->extra = extra;
		c->header.counts[symbol]++;
		c->header_size += header_extra(symbol);
	}
}

INLINE u32 symbols_used(LOCAL const Code *c, u32 n) {
	FOR (; c->lengths[n - 1] == 0;) n--;
	return n;
}

INLINE void fit_header(LOCAL BlockCodes *c) {
	c->main_used = symbols_used(&c->main, MAIN_SYMBOLS), c->distance_used = symbols_used(&c->distance, DIST_SYMBOLS);
	c->item_count = 0, c->header_size = 5 + 5 + 4;
	append_items(c, c->main.lengths, c->main_used);
	append_items(c, c->distance.lengths, c->distance_used);
	fit_lengths(&c->header, &c->tree, HEADER_SYMBOLS, MAX_HEADER_BITS);
	FOR (c->header_used = HEADER_SYMBOLS; c->header.lengths[header_order[c->header_used - 1]] == 0;) c->header_used--;
	c->header_size += 3 * c->header_used + cost(&c->header, HEADER_SYMBOLS);
}

// count_symbols counts a thread's matches, and every stride-th of its literals after it
// has skipped some.
INLINE void count_symbols(LOCAL BlockCodes *c, const Block *b, LOCAL const Parse *p, u32 skip, u32 stride) {
	u32 at = p->bounds[MEMBER] + skip, extra_bits = 0;
	EACH(n, p->listed[MEMBER] + 1) {
		Match m = nth_match(b, p, MEMBER, n);
		FOR (; at < m.at; at += stride) atomic_add(&c->main.counts[byte_at(b->bytes, at)], 1u);
		at += m.length;
		FOR (; m.length > 0; m.length -= first_piece(m.length)) {
			Symbol length = length_symbol(first_piece(m.length)), distance = distance_symbol(m.distance);
			atomic_add(&c->main.counts[length.symbol], 1u);
			atomic_add(&c->distance.counts[distance.symbol], 1u);
			extra_bits += length.extra + distance.extra;
		}
	}
	atomic_add(&c->extra_bits, extra_bits);
}

// fit chooses the code lengths for a block, given the sum of the threads' literals.
TOGETHER void fit(LOCAL BlockCodes *c, const Block *b, LOCAL const Parse *p, Sum literals, u32 samples) {
	DEALT(i, MAX_SYMBOLS) {
		c->main.counts[i] = i == END_OF_BLOCK, c->distance.counts[i] = 0, c->header.counts[i] = 0;
		c->main.lengths[i] = 0, c->distance.lengths[i] = 0, c->header.lengths[i] = 0;
	}
	if (MEMBER == 0) c->extra_bits = 0;
	group_barrier();
	u32 stride = literals.total > samples ? max(literals.total / samples, LEAST_STRIDE) | 1 : 1;
	count_symbols(c, b, p, (stride - literals.before % stride) % stride, stride);
	group_barrier();
	u32 least = stride > 1 ? (literals.total >> MAX_CODE_BITS) + 1 : 0;
	DEALT(i, END_OF_BLOCK) c->main.counts[i] = max(least, c->main.counts[i] * stride);
	group_barrier();
	if (MEMBER == 0) {
		EACH(i, 2) fit_lengths(i == 0 ? &c->main : &c->distance, &c->tree, i == 0 ? MAIN_SYMBOLS : DIST_SYMBOLS, MAX_CODE_BITS);
		fit_header(c);
		u32 size = c->header_size + cost(&c->main, MAIN_SYMBOLS) + cost(&c->distance, DIST_SYMBOLS), fixed_size = 0;
		EACH(i, MAIN_SYMBOLS) fixed_size += c->main.counts[i] * fixed_length(i) + c->distance.counts[i] * FIXED_DISTANCE_BITS;
		c->fixed = fixed_size <= size, c->size = min(fixed_size, size) + c->extra_bits;
	}
	group_barrier();
}

INLINE bool cost_more_than(LOCAL const BlockCodes *c, Slice literals, u32 bits) {
	u32 total = 0;
	EACH(i, literals.size) {
		u32 length = c->main.lengths[byte_at(literals, i)];
		total += length != 0 ? length : UNSEEN_BITS;
	}
	return total > bits;
}

// assign_codes gives each symbol its bits, in the fixed codes if fit chose those.
TOGETHER void assign_codes(LOCAL BlockCodes *c, bool wanted) {
	DEALT(i, c->fixed ? MAX_SYMBOLS : 0) c->main.lengths[i] = fixed_length(i), c->distance.lengths[i] = FIXED_DISTANCE_BITS;
	group_barrier();
	if (wanted) {
		assign_bits(&c->main, MAX_SYMBOLS);
		assign_bits(&c->distance, DIST_SYMBOLS);
		assign_bits(&c->header, HEADER_SYMBOLS);
	}
	group_barrier();
}

INLINE void write_header(BitWriter *w, LOCAL const BlockCodes *c, bool final) {
	put(w, (c->fixed ? FIXED_BLOCK : DYNAMIC_BLOCK) << 1 | final, 3);
	if (c->fixed) return;
	put(w, (c->main_used - FIRST_LENGTH) | (c->distance_used - 1) << 5 | (c->header_used - 4) << 10, 5 + 5 + 4);
	EACH(i, c->header_used) put(w, c->header.lengths[header_order[i]], 3);
	EACH(i, c->item_count) {
		Symbol s = {c->items[i].symbol, c->items[i].extra, header_extra(c->items[i].symbol)};
		put_symbol(w, &c->header, s);
	}
}

INLINE void write_literals(BitWriter *w, Slice src, LOCAL const Code *c) {
	FOR (u32 at = 0; at < src.size; at += 8) {
		u64 word = load(src, at);
		EACH(i, min(8u, src.size - at)) {
			put(w, c->bits[word & 0xff], c->lengths[word & 0xff]);
			word >>= 8;
		}
	}
}

// write_symbols writes one thread's part of the block. The last thread ends the block.
INLINE void write_symbols(BitWriter *w, LOCAL const BlockCodes *c, const Block *b, LOCAL const Parse *p) {
	u32 at = p->bounds[MEMBER];
	EACH(n, p->listed[MEMBER] + 1) {
		Match m = nth_match(b, p, MEMBER, n);
		write_literals(w, slice(b->bytes, at, m.at), &c->main);
		at = m.at + m.length;
		FOR (; m.length > 0; m.length -= first_piece(m.length)) {
			put_symbol(w, &c->main, length_symbol(first_piece(m.length)));
			put_symbol(w, &c->distance, distance_symbol(m.distance));
		}
	}
	if (MEMBER == GROUP_SIZE - 1) put(w, c->main.bits[END_OF_BLOCK], c->main.lengths[END_OF_BLOCK]);
}
