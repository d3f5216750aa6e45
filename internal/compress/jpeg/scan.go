package jpeg

import (
	"errors"
	"io"

	"github.com/imgconv/imgconv/internal/compress/bitio"
	"github.com/imgconv/imgconv/internal/compress/jpegcode"
)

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
func (w *scanWriter) copyUnit(in *bitio.Reader, dc, ac jpegcode.Table) error {
	const endOfUnit = 0
	for k, table := 0, dc; k < 64; k, table = k+1, ac {
		symbol, length := table.Match(uint16(in.Peek(jpegcode.MaxBits)))
		if length == 0 {
			return errors.New("a JPEG code is not in its Huffman table")
		}
		zeros, valueBits := int(symbol>>4), int(symbol&0xf)
		w.put(in.Take(int(length)), int(length))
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
