package deflate

import "golang.org/x/sys/cpu"

var (
	hasAVX2   = cpu.X86.HasAVX2 && cpu.X86.HasBMI2
	hasAVX512 = hasAVX2 && cpu.X86.HasAVX512BW && cpu.X86.HasAVX512DQ && cpu.X86.HasAVX512VBMI && cpu.X86.HasAVX512VBMI2 && cpu.X86.HasAVX512VNNI
)

// A literalCoder writes literals with the fastest loop that the processor has.
type literalCoder struct {
	code   *code
	tables [3][256]byte
}

func (l *literalCoder) use(c *code) {
	l.code = c
	for i, bits := range c.bits[:256] {
		l.tables[0][i], l.tables[1][i] = byte(bits), byte(bits>>8)
	}
	copy(l.tables[2][:], c.lengths[:])
}

func (l *literalCoder) write(w *bitWriter, src []byte) {
	if !hasAVX2 || len(src) < 16 {
		writeLiterals(w, src, l.code)
		return
	}
	out := &w.buf[w.at:][:len(src)*maxCodeBits/8+72][0] // The slicing checks the bounds, which the assembly does not.
	var written int
	if hasAVX512 {
		written, w.pending, w.count = literalsAVX512(out, w.pending, w.count, &src[0], len(src), &l.tables)
		w.at += written
		return
	}
	whole := len(src) &^ 3
	written, w.pending, w.count = literalsBMI2(out, w.pending, w.count, &src[0], whole, &l.code.bits[0], &l.code.lengths[0])
	w.at += written
	writeLiterals(w, src[whole:], l.code)
}

func equalBits(dst []uint64, a, b []byte) {
	if n := 64 * len(dst); hasAVX2 && n > 0 {
		equalBitsAVX2(&dst[0], len(dst), &a[:n][0], &b[:n][0])
		return
	}
	equalBitsPortable(dst, a, b)
}

func (s *skimmer) findCandidates(data []byte, from, n int) {
	if !hasAVX2 {
		s.findCandidatesPortable(data, from, n)
		return
	}
	candidatesScalar(&data[:from+n+7][0], from, n, &s.steps[0], &s.latest[0][0], &s.multipliers)
}

func (s *skimmer) findCheapest(data []byte, from, n int) {
	if !hasAVX2 {
		s.findCheapestPortable(data, from, n)
		return
	}
	cheapestBMI2(&data[:from+n+7][0], from, n, &s.steps[0], &s.rest[0], &s.literals[0], &s.lengths[0])
}

func markStarts(starts, equal []uint64, need int) {
	if whole := len(starts) &^ 3; hasAVX2 && whole > 0 {
		markStartsAVX2(&starts[0], whole, &equal[:whole+1][0], need)
		starts, equal = starts[whole:], equal[whole:]
	}
	markStartsPortable(starts, equal, need)
}

func recurs(data []byte, n int) bool {
	if starts := len(data) - n; hasAVX2 && starts >= 32 {
		return recursAVX2(&data[0], starts, n)
	}
	return recursPortable(data, n)
}
