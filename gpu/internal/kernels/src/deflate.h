// One group writes each zlib stream, a deflate block at a time.

typedef struct {
	Parse parse;
	ProbeCounts probe_counts;
	BlockCodes codes;
	Trials trials;
	u32 terms[GROUP_SIZE], moved;
} Encoder;

// An Output is a payload, with the bit at which its next block starts and the last at
// which one may end. Once the position is past that limit, nothing more is written and
// the stream is left to the CPU.
typedef struct {
	GLOBAL u32 *payload;
	u64 position, limit;
} Output;

INLINE bool is_abandoned(const Output *out) { return out->position > out->limit; }

// put_stored returns where data would end if stored uncompressed, in pieces of MAX_STORED
// bytes, and writes it if that is wanted.
INLINE u64 put_stored(const Output *out, Slice data, bool final, bool wanted) {
	const u32 header_bytes = 5, piece_words = (MAX_STORED + 3) / 4;
	u32 last = (max(data.size, 1u) - 1) / MAX_STORED, words = last * piece_words + (data.size - last * MAX_STORED + 3) / 4;
	u64 start = out->position, first_body = align(start + 3) + 32;
	u64 end = first_body + 8 * (data.size + last * header_bytes);
	DEALT(i, wanted && end <= out->limit ? words : 0) {
		u32 piece = i / piece_words, at = i % piece_words * 4, n = min(data.size - piece * MAX_STORED, MAX_STORED);
		u64 body = first_body + 8 * piece * (MAX_STORED + header_bytes);
		if (at == 0) {
			put_at(out->payload, piece == 0 ? start : body - 8 * header_bytes, STORED_BLOCK << 1 | (final && piece == last), 3);
			put_at(out->payload, body - 32, n | (n ^ MAX_STORED) << 16, 32);
		}
		put_at(out->payload, body + 8 * at, (u32)first_bytes(load(data, piece * MAX_STORED + at), n - at), 32);
	}
	return end;
}

// write_block first has each thread measure its symbols. That tells the others where
// theirs go, and whether the block is better stored.
TOGETHER void write_block(LOCAL Encoder *e, Output *out, const Block *b, bool final) {
	LOCAL BlockCodes *c = &e->codes;
	u32 stored_bits = 8 * (b->bytes.size + 4);
	bool worthwhile = c->size < stored_bits - stored_bits / SAVING_ONE_IN && !is_abandoned(out);
	assign_codes(c, worthwhile);
	BitWriter measure = {0, 0, MEMBER == 0 ? 3 + (c->fixed ? 0 : c->header_size) : 0, false};
	if (worthwhile) write_symbols(&measure, c, b, &e->parse);
	Sum bits = group_sum(e->terms, measure.count);
	u64 start = out->position, end = start + bits.total;
	bool coded = worthwhile && 8 * (end / 8 - start / 8) <= stored_bits;
	if (coded && end <= out->limit) {
		BitWriter w = writer_at(out->payload, start + bits.before);
		if (MEMBER == 0) write_header(&w, c, final);
		write_symbols(&w, c, b, &e->parse);
		finish(&w);
	}
	group_barrier(); // PoCL 5's compiler crashes if storing is the else branch of coding.
	u64 stored_end = put_stored(out, b->bytes, final, !coded);
	out->position = coded ? end : stored_end;
	group_barrier();
}

// parse divides the block into matches and literals, and builds Huffman codes for them. It
// reports whether the block looks as if it would gain from a search.
TOGETHER bool parse(LOCAL Encoder *e, const Block *b, const EncodeArgs *args) {
	probe(&e->parse.advice, &e->probe_counts, b, args);
	Sum literals = group_sum(e->terms, scan(b, &e->parse, &e->moved));
	fit(&e->codes, b, &e->parse, literals, args->samples);
	bool repeats = repeats_elsewhere(&e->trials, &e->parse.advice, b, &e->codes);
	bool smooth = looks_smooth(&e->trials, b, &e->parse, &e->codes, literals.total);
	return looks_synthetic(b, &e->codes, literals.total) || repeats || smooth;
}

// part_start is n*i/parts, with no product that could overflow.
INLINE u32 part_start(u32 n, u32 i, u32 parts) { return n / parts * i + n % parts * i / parts; }

TOGETHER void write_planes(LOCAL Encoder *e, Output *out, Slice src, GLOBAL u32 *scratch, const EncodeArgs *args) {
	u32 planes = max(1u, min(args->planes, src.size / MIN_PLANE)), p = 0, i = 0;
	do {
		Slice plane = slice(src, part_start(src.size, p, planes), part_start(src.size, p + 1, planes));
		u32 blocks = max(1u, (plane.size + MAX_BLOCK - 1) / MAX_BLOCK);
		Block b = new_block(plane, part_start(plane.size, i, blocks), part_start(plane.size, i + 1, blocks), scratch);
		if (++i == blocks) i = 0, p++;
		if (parse(e, &b, args) && args->searches) out->position = out->limit + 1;
		write_block(e, out, &b, p == planes);
	} while (p < planes && !is_abandoned(out));
}

// adler32 uses the closed form of the checksum: one sum is of the bytes, and the other of
// each byte times its distance from the end.
TOGETHER u32 adler32(LOCAL u32 *terms, Slice src) {
	const u32 modulus = 65521;
	u64 plain = 0, weighted = 0;
	DEALT(i, (src.size + 7) / 8) {
		u32 left = src.size - 8 * i, sum = 0, late = 0;
		u64 word = first_bytes(load(src, 8 * i), left);
		for (u32 j = 0; j < 8; j++, word >>= 8) sum += word & 0xff, late += j * (u32)(word & 0xff);
		plain += sum, weighted += (u64)sum * left - late;
	}
	u32 low = (1 + group_sum(terms, plain % modulus).total) % modulus;
	return (src.size % modulus + group_sum(terms, weighted % modulus).total) % modulus << 16 | low;
}

ENTRY deflate_blocks(GLOBAL u8 *memory, const EncodeArgs args) {
	SHARED Encoder e;
	GLOBAL EncodeTask *task = (GLOBAL EncodeTask *)(memory + args.tasks) + GROUP;
	Slice src = {memory, task->block, task->size};
	GLOBAL u8 *payload = memory + task->payload;
	DEALT(i, src.size / 16) ((GLOBAL uint4 *)payload)[i] = make_uint4(0, 0, 0, 0);
	DEALT(i, src.size % 16) payload[src.size - 1 - i] = 0;
	u32 checksum = adler32(e.terms, src);

	// With the four bytes of its checksum, the payload must be smaller than the block.
	Output out = {(GLOBAL u32 *)payload, 16, 8 * (u64)(max(src.size, 5u) - 5)};
	write_planes(&e, &out, src, (GLOBAL u32 *)(memory + task->scratch), &args);
	if (MEMBER != 0) return;
	u32 end = align(out.position) / 8;
	task->written = is_abandoned(&out) ? 0 : end + 4;
	if (is_abandoned(&out)) return;
	put_at(out.payload, 0, ZLIB_HEADER, 16);
	EACH(i, 4) payload[end + i] = checksum >> (24 - 8 * i);
}
