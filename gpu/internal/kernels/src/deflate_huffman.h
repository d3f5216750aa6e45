// One thread builds a Huffman code, while the card runs other groups.

typedef struct {
	u32 counts[MAX_SYMBOLS];
	u16 bits[MAX_SYMBOLS];
	u8 lengths[MAX_SYMBOLS];
} Code;

#define RANKS (20u << 4)

// A Tree is the working memory for building a code.
typedef struct {
	u32 leaf_weight[MAX_SYMBOLS + 1], inner_weight[MAX_SYMBOLS + 1];
	u16 order[MAX_SYMBOLS], inner_before[MAX_SYMBOLS], starts[RANKS];
	u32 leaves[16];
} Tree;

INLINE void put_symbol(BitWriter *w, LOCAL const Code *c, Symbol s) {
	u32 length = c->lengths[s.symbol];
	put(w, c->bits[s.symbol] | (s.value & ((1u << s.extra) - 1)) << length, length + s.extra);
}

INLINE u32 cost(LOCAL const Code *c, u32 n) {
	u32 total = 0;
	EACH(i, n) total += c->counts[i] * c->lengths[i];
	return total;
}

INLINE u32 reverse16(u32 x) {
	x = (x & 0x5555) << 1 | (x >> 1 & 0x5555);
	x = (x & 0x3333) << 2 | (x >> 2 & 0x3333);
	x = (x & 0x0f0f) << 4 | (x >> 4 & 0x0f0f);
	return (x & 0xff) << 8 | x >> 8;
}

// assign_bits has each thread derive the bits of some symbols. In a canonical code, those
// are the share of all codes that the shorter symbols, and the earlier ones as long, take up.
INLINE void assign_bits(LOCAL Code *c, u32 n) {
	DEALT(symbol, n) {
		u32 length = c->lengths[symbol], taken = 0;
		EACH(i, length != 0 ? n : 0) {
			u32 other = c->lengths[i];
			if (other != 0 && other < length + (i < symbol)) taken += 0x10000u >> other;
		}
		c->bits[symbol] = reverse16(taken);
	}
}

INLINE u32 rank_of(u32 count) { return (float_bits((float)count) >> 19) - (127 << 4); }

// sort_by_count lists the symbols that occur in t->order, and returns their number.
INLINE u32 sort_by_count(LOCAL Tree *t, LOCAL const u32 *counts, u32 n) {
	u32 top = 1, total = 0;
	EACH(symbol, n) top = max(top, counts[symbol]);
	EACH(i, rank_of(top) + 1) t->starts[i] = 0;
	EACH(symbol, n) if (counts[symbol] > 0) t->starts[rank_of(counts[symbol])]++;
	EACH(i, rank_of(top) + 1) {
		u32 ranked = t->starts[i];
		t->starts[i] = total, total += ranked;
	}
	EACH(symbol, n) if (counts[symbol] > 0) t->order[t->starts[rank_of(counts[symbol])]++] = symbol;
	return total;
}

// leaves_by_depth sets t->leaves to the number of codes of each length.
INLINE void leaves_by_depth(LOCAL Tree *t, LOCAL const u32 *counts, u32 used, u32 limit) {
	EACH(i, 16) t->leaves[i] = 0;
	EACH(i, used) t->leaf_weight[i] = counts[t->order[i]];
	t->leaf_weight[used] = ~0u;
	u32 leaf = 0, inner = 0, nodes = used - 1;
	EACH(node, nodes) {
		t->inner_weight[node] = ~0u, t->inner_before[node] = inner;
		u32 sum = 0;
		for (u32 child = 0; child < 2; child++) {
			u32 a = t->leaf_weight[leaf], b = t->inner_weight[inner];
			sum += min(a, b), leaf += b >= a, inner += b < a;
		}
		t->inner_weight[node] = sum;
	}
	int excess = -(1 << limit);
	FOR (u32 depth = 1, first = nodes - 1, end = nodes; first < end; depth++) {
		u32 below = t->inner_before[first], n = 2 * (end - first) - (first - below), length = min(depth, limit);
		t->leaves[length] += n;
		excess += n << (limit - length);
		end = first, first = below;
	}
	FOR (; excess > 0; excess--) {
		u32 depth = limit - 1;
		FOR (; t->leaves[depth] == 0;) depth--;
		t->leaves[depth]--, t->leaves[depth + 1] += 2, t->leaves[limit]--;
	}
}

// fit_lengths chooses the lengths of the first n symbols, which must all be zero.
INLINE void fit_lengths(LOCAL Code *c, LOCAL Tree *t, u32 n, u32 limit) {
	t->order[0] = 0;
	u32 used = sort_by_count(t, c->counts, n), next = 0;
	if (used < 2) {
		c->lengths[0] = 1, c->lengths[max(1u, (u32)t->order[0])] = 1;
		return;
	}
	leaves_by_depth(t, c->counts, used, limit);
	FOR (u32 length = limit; length > 0; length--) EACH(i, t->leaves[length]) c->lengths[t->order[next++]] = length;
}
