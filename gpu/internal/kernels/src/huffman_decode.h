// This reads the bits and the canonical Huffman codes of deflate (RFC 1951).

typedef struct {
	Payload payload;
	u64 held;        // the bits that come next, the first of them lowest
	u32 count, word; // how many bits are held, and which word follows them
} Reader;

// refill leaves at least 32 bits held.
INLINE void refill(Reader *r) {
	if (r->count >= 32) return;
	r->held |= (u64)payload_word(r->payload, r->word++) << r->count;
	r->count += 32;
}

INLINE u32 take(Reader *r, u32 count) {
	u32 bits = (u32)r->held & ((1u << count) - 1);
	r->held >>= count;
	r->count -= count;
	return bits;
}

INLINE Reader reader_at(Payload payload, u32 bit) {
	Reader r = {payload, payload_word(payload, bit / 32) >> bit % 32, 32 - bit % 32, bit / 32 + 1};
	refill(&r);
	return r;
}

INLINE u32 position(const Reader *r) { return 32 * r->word - r->count; }

enum {
	CODE_BITS = 15,  // the length of the longest code
	TABLE_BITS = 10, // Longer codes are rare, and are searched for.
	MAIN_SYMBOLS = 288,
	DISTANCE_SYMBOLS = 32,
	NO_SYMBOL = MAIN_SYMBOLS,
};

// Codes are compared as numbers of CODE_BITS bits, padded on the right. In that order they
// are sorted by length, and then by symbol.
typedef struct {
	u16 table[1 << TABLE_BITS]; // 16 times the symbol plus the code's length, or 0 for a longer code
	u16 sorted[MAIN_SYMBOLS];
	// For each length: how many codes have it, the least number that is above them all,
	// and what to add to one of them, unpadded, to find its place in sorted.
	u32 counts[CODE_BITS + 1], limits[CODE_BITS + 1], offsets[CODE_BITS + 1];
} Code;

// search returns the table entry for the code that bits begin with, or 0 unless its
// length is from shortest to longest.
INLINE u32 search(LOCAL const Code *code, u32 bits, u32 shortest, u32 longest) {
	bits = (bits & 0x5555) << 1 | (bits >> 1 & 0x5555);
	bits = (bits & 0x3333) << 2 | (bits >> 2 & 0x3333);
	bits = (bits & 0x0f0f) << 4 | (bits >> 4 & 0x0f0f);
	u32 number = swapped(bits) >> (32 - CODE_BITS), length = shortest;
	for (u32 n = shortest; n <= longest; n++) length += number >= code->limits[n];
	if (length > longest) return 0;
	return 16 * code->sorted[code->offsets[length] + (number >> (CODE_BITS - length))] + length;
}

// read_symbol leaves at least 17 bits held.
INLINE u32 read_symbol(Reader *r, LOCAL const Code *code) {
	refill(r);
	u32 entry = code->table[(u32)r->held % (1 << TABLE_BITS)];
	if (entry == 0) entry = search(code, (u32)r->held, TABLE_BITS + 1, CODE_BITS);
	take(r, entry % 16);
	return entry == 0 ? NO_SYMBOL : entry / 16;
}

// group_build makes a code from each symbol's length. It reports whether the code is
// valid: complete, empty, or a single code of one bit. An invalid one is still safe to read.
INLINE bool group_build(LOCAL Code *code, LOCAL const u8 *lengths, u32 symbols) {
	bool has_length = MEMBER >= 1 && MEMBER <= CODE_BITS; // Each of these members sees to one length.
	group_barrier();
	if (has_length) {
		u32 count = 0;
		for (u32 symbol = 0; symbol < symbols; symbol++) count += lengths[symbol] == MEMBER;
		code->counts[MEMBER] = count;
	}
	group_barrier();
	if (has_length) {
		u32 first = 0, place = 0;
#pragma unroll 1
		for (u32 n = 1; n < MEMBER; n++) {
			first = 2 * (first + code->counts[n]);
			place += code->counts[n];
		}
		code->limits[MEMBER] = (first + code->counts[MEMBER]) << (CODE_BITS - MEMBER);
		code->offsets[MEMBER] = place - first;
		for (u32 symbol = 0; symbol < symbols; symbol++)
			if (lengths[symbol] == MEMBER) code->sorted[place++] = symbol;
	}
	group_barrier();
#pragma unroll 1
	for (u32 bits = MEMBER; bits < 1 << TABLE_BITS; bits += MEMBERS) code->table[bits] = search(code, bits, 1, TABLE_BITS);
	u32 used = code->limits[CODE_BITS], whole = 1 << CODE_BITS;
	bool valid = used == whole || used == 0 || (used == whole / 2 && code->counts[1] == 1);
	group_barrier();
	return valid;
}
