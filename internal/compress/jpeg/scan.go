package jpeg

import (
	"errors"
	"io"

	"github.com/imgconv/imgconv/internal/compress/bitio"
)

const longestHuffmanCode = 16

// unstuff returns the coded bytes up to the next marker, and what follows that.
func unstuff(data []byte) (coded, rest []byte) {
	for i := 0; i < len(data); i++ {
		coded = append(coded, data[i])
		if data[i] == 0xff && i+1 < len(data) {
			if i++; data[i] != 0 {
				return coded[:len(coded)-1], data[i+1:]
			}
		}
	}
	return coded, nil
}

// A scanWriter makes the coded data of a JPEG scan.
type scanWriter struct {
	data        []byte
	held, count int // the bits that do not yet fill a byte
}

func (w *scanWriter) put(bits, count int) {
	w.held, w.count = w.held&0xff<<count|bits, w.count+count
	for ; w.count >= 8; w.count -= 8 {
		b := byte(w.held >> (w.count - 8))
		if w.data = append(w.data, b); b == 0xff {
			w.data = append(w.data, 0)
		}
	}
}

func (w *scanWriter) pad() {
	spare := -w.count & 7
	w.put(1<<spare-1, spare)
}

// copyUnit copies the codes of 64 coefficients.
func (w *scanWriter) copyUnit(in *bitio.Reader, dc, ac []byte) error {
	const endOfUnit = 0
	for k, table := 0, dc; k < 64; k, table = k+1, ac {
		symbol, length := matchHuffman(table, in.Peek(longestHuffmanCode))
		if length == 0 {
			return errors.New("a JPEG code is not in its Huffman table")
		}
		zeros, valueBits := symbol>>4, symbol&0xf
		w.put(in.Take(length), length)
		w.put(in.Take(valueBits), valueBits)
		if k > 0 && symbol == endOfUnit {
			break
		}
		k += zeros
	}
	if in.Left() < 0 {
		return io.ErrUnexpectedEOF
	}
	return nil
}

// matchHuffman finds the code that 16 bits start with. Its length is 0 if there is none.
func matchHuffman(table []byte, bits int) (symbol, length int) {
	first, symbols := 0, longestHuffmanCode // the first code of this length, and where its symbol is
	for length = 1; length <= longestHuffmanCode && symbols < len(table); length++ {
		count, index := int(table[length-1]), bits>>(longestHuffmanCode-length)-first
		if index < count && symbols+index < len(table) {
			return int(table[symbols+index]), length
		}
		first, symbols = (first+count)<<1, symbols+count
	}
	return 0, 0
}
