package tiff

// A bitReader gives the bits of a block, the most significant first.
type bitReader struct {
	data []byte
	at   int // in bits
}

// peek returns the next bits, at most 16, with zeros for any after the end.
func (r *bitReader) peek(count int) int {
	held := 0
	for i := r.at / 8; i < r.at/8+3; i++ {
		if held <<= 8; i < len(r.data) {
			held |= int(r.data[i])
		}
	}
	return held >> (24 - r.at%8 - count) & (1<<count - 1)
}

func (r *bitReader) take(count int) int {
	bits := r.peek(count)
	r.at += count
	return bits
}

// left is negative once more bits have been taken than there are.
func (r *bitReader) left() int { return 8*len(r.data) - r.at }
