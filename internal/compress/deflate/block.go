package deflate

import (
	"encoding/binary"
	"math/bits"
)

// The limits and alphabets of RFC 1951.
const (
	window      = 32 << 10
	minMatch    = 3
	maxMatch    = 258
	maxStored   = 1<<16 - 1
	endOfBlock  = 256
	firstLength = 257
	maxSymbols  = 288
	mainSymbols = 286
	distSymbols = 30

	storedBlock, fixedBlock, dynamicBlock = 0, 1, 2
)

var le = binary.LittleEndian

// A match stands for length bytes that are a copy of those distance bytes earlier.
type match struct {
	at               uint32 // from the start of the block
	length, distance uint16
}

// A block is the input of one deflate block, src[start:], with the matches found in it.
// All other bytes are literals. A match may refer back to bytes before start.
type block struct {
	src     []byte
	start   int
	matches []match
	matched int // how many bytes the matches cover
}

func (b *block) bytes() []byte { return b.src[b.start:] }
func (b *block) reset()        { b.matches, b.matched = b.matches[:0], 0 }

// add records a match of at least minMatch bytes, and splits one that is longer than the
// format allows.
func (b *block) add(at, length, distance int) {
	b.matched += length
	for length > 0 {
		piece := length
		if piece > maxMatch {
			piece = min(maxMatch, length-minMatch)
		}
		b.matches = append(b.matches, match{uint32(at - b.start), uint16(piece), uint16(distance)})
		at, length = at+piece, length-piece
	}
}

func load(b []byte, i int) uint64 { return le.Uint64(b[i : i+8]) }

// matchLength counts how many bytes from src[at] on, up to limit, equal those that lie
// distance bytes before them.
func matchLength(src []byte, at, distance, limit int) int {
	a := src[at:min(len(src), at+limit)]
	b, n := src[at-distance:][:len(a)], 0
	for ; n+8 <= len(a); n += 8 {
		if x := load(a, n) ^ load(b, n); x != 0 {
			return n + bits.TrailingZeros64(x)>>3
		}
	}
	for n < len(a) && a[n] == b[n] {
		n++
	}
	return n
}

// lengthSymbol returns the symbol for a match length, and how many low bits of
// length-minMatch follow it as extra bits.
func lengthSymbol(length int) (symbol, extra int) {
	if length == maxMatch {
		return mainSymbols - 1, 0
	}
	extra = bits.Len(uint(length-minMatch)|4) - 3
	return firstLength + 4*extra + (length-minMatch)>>(extra&63), extra
}

// distanceSymbol returns the symbol for a distance, and how many low bits of distance-1
// follow it as extra bits.
func distanceSymbol(distance int) (symbol, extra int) {
	extra = bits.Len(uint(distance-1)|2) - 2
	return 2*extra + (distance-1)>>(extra&63), extra
}

// A stored block is much faster to write and to read, so coding must save 1/64.
const savingOneIn = 64

// writeBlock writes the parsed block with dynamic codes, with fixed codes or
// uncompressed, whichever is smallest.
func (e *Encoder) writeBlock(final bool) {
	w, c, data := &e.out, &e.codes, e.block.bytes()
	storedBits := 8 * (len(data) + 4)
	worthwhile := storedBits
	if !e.effort.always {
		worthwhile -= storedBits / savingOneIn
	}
	if c.size < worthwhile {
		before := *w
		c.writeHeader(w, final)
		e.writeSymbols()
		// The size was estimated from a sample, so the real one has to be checked.
		if 8*(w.at-before.at) <= storedBits {
			return
		}
		*w = before
	}
	w.putStored(data, final)
}

// putStored writes data uncompressed, in one block or more. It ends on a byte boundary.
func (w *bitWriter) putStored(data []byte, final bool) {
	for more := true; more; {
		n := min(len(data), maxStored)
		more = n < len(data)
		w.putBlockType(storedBlock, final && !more)
		w.align()
		w.put(uint64(n)|uint64(n^maxStored)<<16, 32)
		w.at += copy(w.buf[w.at:], data[:n])
		data = data[n:]
	}
}

func (e *Encoder) writeSymbols() {
	w, c, data, at := &e.out, &e.codes, e.block.bytes(), 0
	c.literals.use(&c.main)
	for _, m := range e.block.matches {
		if int(m.at) > at {
			c.literals.write(w, data[at:m.at])
		}
		at = int(m.at) + int(m.length)
		symbol, extra := lengthSymbol(int(m.length))
		first, n := c.main.withExtra(symbol, uint64(m.length-minMatch), extra)
		symbol, extra = distanceSymbol(int(m.distance))
		second, more := c.distance.withExtra(symbol, uint64(m.distance-1), extra)
		w.put(first|second<<(n&63), n+more)
	}
	c.literals.write(w, data[at:])
	w.put(c.main.withExtra(endOfBlock, 0, 0))
}
