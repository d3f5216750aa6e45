package deflate

// A literalCoder writes literals four at a time in assembly, and the rest in Go.
type literalCoder struct{ code *code }

func (l *literalCoder) use(c *code) { l.code = c }

func (l *literalCoder) write(w *bitWriter, src []byte) {
	whole := len(src) &^ 3
	if whole > 0 {
		out := &w.buf[w.at:][:whole*maxCodeBits/8+8][0] // The slicing checks the bounds, which the assembly does not.
		var written int
		written, w.pending, w.count = literalsARM64(out, w.pending, w.count, &src[0], whole, &l.code.bits[0], &l.code.lengths[0])
		w.at += written
	}
	writeLiterals(w, src[whole:], l.code)
}

func equalBits(dst []uint64, a, b []byte) {
	if n := 64 * len(dst); n > 0 {
		equalBitsNEON(&dst[0], len(dst), &a[:n][0], &b[:n][0])
	}
}
