package inflate

import "encoding/binary"

// The room that one turn of a fast loop may touch. internal/asmgen/inflate repeats them.
const (
	inputMargin  = 32
	outputMargin = 304
)

// fastLoop decodes from bit pos of src to dst[out:], and returns the new out and
// pos. Both margins must be free on entry. It stops within a margin, or before
// an entry that ends the block or is wrong, and may scribble on dst past out.
var fastLoop = portableLoop

func portableLoop(c *codes, dst, src []byte, out, pos int) (int, int) {
	for out <= len(dst)-outputMargin && pos>>3 <= len(src)-inputMargin {
		ahead := binary.LittleEndian.Uint64(src[pos>>3:]) >> (pos & 7)
		e := c.main[ahead%(1<<mainBits)]
		if e&link == 0 {
			for turn := 0; turn < 4 && e&link == 0; turn++ {
				binary.LittleEndian.PutUint16(dst[out:], uint16(e>>8))
				out, pos, ahead = out+e.literals(), pos+e.size(), ahead>>e.size()
				e = c.main[ahead%(1<<mainBits)]
			}
			continue
		}
		if e&special != 0 {
			if e = lookup(c.main[:], mainBits, ahead); e&special != 0 {
				break
			}
		}
		dst[out] = byte(e >> 8)
		if e&match == 0 {
			out, pos = out+1, pos+e.size()
			continue
		}
		to, length := out+e.literals(), e.length(ahead)
		ahead >>= e.size()
		far := lookup(c.distances[:], distanceBits, ahead)
		distance := far.distance(ahead)
		if far&special != 0 || distance > to {
			break
		}
		if length <= 16 && length <= distance {
			*(*[16]byte)(dst[to:]) = [16]byte(dst[to-distance:])
		} else {
			copyMatch(dst, to, distance, length)
		}
		out, pos = to+length, pos+e.size()+far.size()
	}
	return out, pos
}
