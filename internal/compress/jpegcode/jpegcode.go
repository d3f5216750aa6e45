// Package jpegcode reads what lossy and lossless JPEG have in common (ITU-T T.81):
// Huffman tables, and coded data up to a marker.
package jpegcode

import "bytes"

// MaxBits is the length of the longest code.
const MaxBits = 16

// A Table is a Huffman table as it is stored: the number of codes of each length from 1
// to [MaxBits], and then their symbols.
type Table []byte

// CutTable takes the first table from the body of a DHT segment. Its id is its class and
// number. The table is nil if the body is cut short.
func CutTable(body []byte) (id byte, table Table, rest []byte) {
	end := 1 + MaxBits
	if len(body) < end {
		return 0, nil, nil
	}
	for _, count := range body[1:end] {
		end += int(count)
	}
	if len(body) < end {
		return 0, nil, nil
	}
	return body[0], body[1:end], body[end:]
}

// Match finds the code at the top of bits by trying each length. The length is 0 if there is none.
func (t Table) Match(bits uint16) (symbol, length uint) {
	first, index := uint(0), uint(MaxBits) // the first code of this length, and where its symbol is
	for length = 1; length <= MaxBits && index < uint(len(t)); length++ {
		count := uint(t[length-1])
		if rank := uint(bits)>>(MaxBits-length) - first; rank < count {
			return uint(t[index+rank]), length
		}
		first, index = (first+count)<<1, index+count
	}
	return 0, 0
}

// Unstuff appends src up to its first marker to dst, without the zero that follows each
// 0xFF. The rest is src from that marker on, with any fill bytes before it.
func Unstuff(dst, src []byte) (coded, rest []byte) {
	for {
		i := bytes.IndexByte(src, 0xFF)
		if i < 0 {
			i = len(src)
		}
		if i+1 >= len(src) || src[i+1] != 0 {
			return append(dst, src[:i]...), src[i:]
		}
		dst, src = append(dst, src[:i+1]...), src[i+2:]
	}
}

// CutMarker takes the marker from what [Unstuff] leaves, and skips the fill bytes before
// it. It reports whether src had one.
func CutMarker(src []byte) (marker byte, rest []byte, found bool) {
	for i, b := range src {
		if b != 0xFF {
			return b, src[i+1:], i > 0
		}
	}
	return 0, nil, false
}
