// This is TIFF's LZW, with a work-group for each chunk. The codes from one clear code to
// the next are a run. A code's width depends only on its place in the run, so all of them
// can be read at once. No table is built: the string of the code FIRST_STRING + i is that
// of the run's i-th code, followed by the first byte of the next one's.

enum { CLEAR_CODE = 256, FIRST_STRING = 258, RUN_CODES = 4096, CODES_EACH = RUN_CODES / MEMBERS };

typedef struct {
	u16 codes[RUN_CODES];
	u8 initials[RUN_CODES];            // the first byte of each code's string
	u32 ends[MEMBERS][CODES_EACH + 1]; // each string's length, and later where it ends
} Run;

INLINE LOCAL u32 *string_end(LOCAL Run *run, u32 i) { return &run->ends[i / CODES_EACH][i % CODES_EACH]; }

// code_offset is the number of bits in the first i codes of a run. Codes start at 9 bits,
// and gain one as the table nears 512, 1024 and 2048 entries.
INLINE u32 code_offset(u32 i) {
	u32 bits = 9 * i;
	for (u32 entries = 512; entries < RUN_CODES; entries *= 2) bits += max(i + FIRST_STRING, entries) - entries;
	return bits;
}

// read_code returns the i-th code of the run that starts at a bit, or NONE past the end.
INLINE u32 read_code(Payload payload, u32 start, u32 i) {
	u32 from = start + code_offset(i), to = start + code_offset(i + 1);
	u64 bits = (u64)swapped(payload_word(payload, from / 32)) << 32 | swapped(payload_word(payload, from / 32 + 1));
	return to > payload.end ? NONE : (u32)(bits << from % 32 >> (64 - (to - from)));
}

// read_run returns how many codes come before the first that stands for no string.
INLINE u32 read_run(LOCAL Run *run, LOCAL Pool *pool, Payload payload, u32 start) {
	u32 count = RUN_CODES;
#pragma unroll 4
	for (u32 n = 0; n < CODES_EACH; n++) {
		u32 i = n * MEMBERS + MEMBER, code = read_code(payload, start, i);
		run->codes[i] = code;
		if (code >= CLEAR_CODE && code - FIRST_STRING >= i) count = min(count, i);
	}
	return group_min(pool, count);
}

// place_strings finds where each string ends, and returns their total length.
INLINE u32 place_strings(LOCAL Run *run, LOCAL Pool *pool, u32 count) {
#pragma unroll 1
	for (u32 i = MEMBER; i < RUN_CODES; i += MEMBERS) {
		u32 length = 0;
		if (i < count) {
			u32 code = run->codes[i];
			for (length = 1; code >= FIRST_STRING; length++) code = run->codes[code - FIRST_STRING];
			run->initials[i] = code;
		}
		*string_end(run, i) = length;
	}
	group_barrier();
	u32 own = 0;
	for (u32 i = 0; i < CODES_EACH; i++) own += run->ends[MEMBER][i];
	Sums sums = group_sums(pool, own);
	for (u32 i = 0; i < CODES_EACH; i++) run->ends[MEMBER][i] = sums.before += run->ends[MEMBER][i];
	group_barrier();
	return sums.total;
}

// write_strings writes each string from its last byte to its first, and drops the bytes
// that there is no room for.
INLINE void write_strings(LOCAL Run *run, u32 count, GLOBAL u8 *to, u32 room) {
#pragma unroll 1
	for (u32 i = MEMBER; i < count; i += MEMBERS) {
		u32 at = *string_end(run, i) - 1, code = run->codes[i];
		for (; code >= FIRST_STRING; code = run->codes[code - FIRST_STRING], at--)
			if (at < room) to[at] = run->initials[code - FIRST_STRING + 1];
		if (at < room) to[at] = code;
	}
	group_barrier();
}

// Like the CPU's decoder, decode_lzw ignores whatever follows once the block is full.
ENTRY decode_lzw(GLOBAL u8 *memory, const DecodeArgs args) {
	SHARED Run run;
	SHARED Pool pool;
	GLOBAL DecodeTask *task = own_task(memory, &args);
	Payload payload = payload_of(memory, task);
	u32 size = task->raw ? 0 : task->size, filled = 0, start = payload.start, count = 0;
	for (u32 runs = most_restarts(size); runs > 0 && filled < size && read_code(payload, start, count) == CLEAR_CODE; runs--) {
		start += code_offset(count + 1);
		count = read_run(&run, &pool, payload, start);
		u32 length = place_strings(&run, &pool, count);
		write_strings(&run, count, memory + task->block + filled, size - filled);
		filled += length;
	}
	if (MEMBER == 0) task->refused = filled < size;
}
