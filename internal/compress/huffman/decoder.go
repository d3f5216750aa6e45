package huffman

import (
	"encoding/binary"
	"errors"
	"fmt"
)

const (
	tableBits = 14
	// One load gives at least 57 bits, which hold this many codes of the table.
	codesPerLoad = 4
)

// A Decoder decodes one stream after another. Its zero value is ready.
type Decoder struct {
	// table maps the next bits to word<<8 | length, or to zero for the repeat
	// symbol and for longer codes.
	table   [1 << tableBits]uint32
	used    []uint32  // symbol<<8 | length, by symbol
	symbols []uint32  // by length, then by code
	floor   perLength // the first code, shifted to the top; all ones if none
	offset  perLength // from a code to its place in symbols
	repeat  uint32
}

// Decode fills dst from src, which must hold exactly that many words.
func (d *Decoder) Decode(dst []uint16, src []byte) error {
	if len(src) < headerSize {
		return fmt.Errorf("the Huffman header has %d of %d bytes", len(src), headerSize)
	}
	first, last := binary.LittleEndian.Uint32(src), binary.LittleEndian.Uint32(src[4:])
	if first > last || last >= symbolCount {
		return fmt.Errorf("the Huffman symbols %d to %d are no range within 0 to %d", first, last, symbolCount-1)
	}
	d.repeat = last
	codes, err := d.readLengths(src[headerSize:], first)
	if err != nil {
		return err
	}
	bits := uint64(binary.LittleEndian.Uint32(src[12:]))
	if bits > 8*uint64(len(codes)) {
		return fmt.Errorf("the Huffman codes claim %d bits of %d bytes", bits, len(codes))
	}
	if err := d.buildTables(); err != nil {
		return err
	}
	return d.decodeWords(dst, codes, bits)
}

// peek returns the 64 bits from a bit position on, with zeros past the end.
func peek(src []byte, position uint64) uint64 {
	rest := src[min(position>>3, uint64(len(src))):]
	if len(rest) < 9 {
		var padded [9]byte
		copy(padded[:], rest)
		rest = padded[:]
	}
	return binary.BigEndian.Uint64(rest)<<(position&7) | uint64(rest[8])<<(position&7)>>8
}

// readLengths lists the symbols in use and returns what follows their lengths.
func (d *Decoder) readLengths(src []byte, symbol uint32) ([]byte, error) {
	d.used = d.used[:0]
	var position uint64
	for symbol <= d.repeat {
		window := peek(src, position)
		position += lengthBits
		switch length := uint32(window >> (64 - lengthBits)); {
		case length == longGap:
			symbol += uint32(window<<lengthBits>>(64-gapBits)) + minLongGap
			position += gapBits
		case length >= shortGap:
			symbol += length - shortGap + minShortGap
		case length > 0:
			d.used = append(d.used, symbol<<8|length)
			symbol++
		default:
			symbol++
		}
		if position > 8*uint64(len(src)) {
			return nil, fmt.Errorf("the Huffman code lengths need more than %d bytes", len(src))
		}
	}
	if symbol > d.repeat+1 {
		return nil, fmt.Errorf("the Huffman code lengths run past the last symbol, %d", d.repeat)
	}
	return src[(position+7)/8:], nil
}

func (d *Decoder) buildTables() error {
	var counts perLength
	for _, entry := range d.used {
		counts[uint8(entry)]++
	}
	next, complete := firstCodes(&counts)
	if !complete {
		return fmt.Errorf("the %d Huffman code lengths make no complete prefix code", len(d.used))
	}
	var place uint64
	for length := 1; length <= maxLength; length++ {
		d.floor[length] = next[length] << (64 - length)
		if counts[length] == 0 {
			d.floor[length] = 1<<64 - 1
		}
		d.offset[length] = place - next[length]
		place += counts[length]
	}
	d.symbols = append(d.symbols[:0], d.used...)
	clear(d.table[:])
	for _, entry := range d.used {
		symbol, length := entry>>8, uint8(entry)
		code := next[length]
		next[length]++
		d.symbols[code+d.offset[length]] = symbol
		if length <= tableBits && symbol != d.repeat {
			span := d.table[code<<(tableBits-length) : (code+1)<<(tableBits-length)]
			for i := range span {
				span[i] = entry
			}
		}
	}
	return nil
}

// search decodes a code of any length, without the table. It relies on longer codes
// being numerically lower than shorter ones, when aligned at their first bit.
func (d *Decoder) search(window uint64) (symbol uint32, length uint64) {
	window &^= 1 // stay below the floor of a length that has no codes
	length = 1
	if window < d.floor[tableBits] && d.floor[tableBits] != 1<<64-1 {
		length = tableBits + 1
	}
	for window < d.floor[length] {
		length++
	}
	return d.symbols[window>>((64-length)&63)+d.offset[length]], length
}

// decodeCommon decodes until it meets a code that the table lacks or nears the
// end of dst or src. It returns the new places in both.
func (d *Decoder) decodeCommon(dst []uint16, src []byte, n int, position uint64) (int, uint64) {
	for n+codesPerLoad <= len(dst) && position>>3+8 <= uint64(len(src)) {
		window := binary.BigEndian.Uint64(src[position>>3:position>>3+8]) << (position & 7)
		words := (*[codesPerLoad]uint16)(dst[n : n+codesPerLoad])
		for i := range words {
			entry := d.table[window>>(64-tableBits)]
			if entry == 0 {
				return n + i, position
			}
			words[i] = uint16(entry >> 8)
			window <<= entry & 63
			position += uint64(uint8(entry))
		}
		n += codesPerLoad
	}
	return n, position
}

func (d *Decoder) decodeWords(dst []uint16, src []byte, bits uint64) error {
	n, position := d.decodeCommon(dst, src, 0, 0)
	for n < len(dst) && position < bits {
		symbol, length := d.search(peek(src, position))
		position += length
		if symbol == d.repeat {
			count := int(peek(src, position) >> (64 - repeatBits))
			position += repeatBits
			if err := repeatWord(dst, n, count); err != nil {
				return err
			}
			n += count
		} else {
			dst[n] = uint16(symbol)
			n++
		}
		n, position = d.decodeCommon(dst, src, n, position)
	}
	if n != len(dst) || position != bits {
		return fmt.Errorf("the %d bits of Huffman codes do not hold %d words", bits, len(dst))
	}
	return nil
}

func repeatWord(dst []uint16, n, count int) error {
	if n == 0 {
		return errors.New("the Huffman codes begin with a repeat")
	}
	if count > len(dst)-n {
		return fmt.Errorf("a Huffman repeat of %d words overruns the %d left", count, len(dst)-n)
	}
	word, run := dst[n-1], dst[n:n+count]
	for i := range run {
		run[i] = word
	}
	return nil
}
