//go:build !amd64 && !arm64

package deflate

type literalCoder struct{ code *code }

func (l *literalCoder) use(c *code)                    { l.code = c }
func (l *literalCoder) write(w *bitWriter, src []byte) { writeLiterals(w, src, l.code) }

func equalBits(dst []uint64, a, b []byte) { equalBitsPortable(dst, a, b) }
