package lerc

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"math/bits"
	"slices"

	"github.com/imgconv/imgconv/internal/sample"
)

// A kind is a type of number, as LERC counts them.
type kind int

const (
	int8Kind kind = iota
	uint8Kind
	int16Kind
	uint16Kind
	int32Kind
	uint32Kind
	float32Kind
	float64Kind
)

func (k kind) size() int { return [...]int{1, 1, 2, 2, 4, 4, 4, 8}[k] }

func (k kind) is(t sample.Type) bool {
	return k.size() == t.Size() && (k >= float32Kind) == t.Float() && (t.Float() || (k%2 == 1) == t.Unsigned())
}

func (k kind) load(b []byte) float64 {
	switch le := binary.LittleEndian; k {
	case int8Kind:
		return float64(int8(b[0]))
	case uint8Kind:
		return float64(b[0])
	case int16Kind:
		return float64(int16(le.Uint16(b)))
	case uint16Kind:
		return float64(le.Uint16(b))
	case int32Kind:
		return float64(int32(le.Uint32(b)))
	case uint32Kind:
		return float64(le.Uint32(b))
	case float32Kind:
		return float64(math.Float32frombits(le.Uint32(b)))
	default:
		return math.Float64frombits(le.Uint64(b))
	}
}

func (k kind) store(b []byte, value float64) {
	switch le := binary.LittleEndian; k {
	case int8Kind, uint8Kind:
		b[0] = byte(int64(value))
	case int16Kind, uint16Kind:
		le.PutUint16(b, uint16(int64(value)))
	case int32Kind, uint32Kind:
		le.PutUint32(b, uint32(int64(value)))
	case float32Kind:
		le.PutUint32(b, math.Float32bits(float32(value)))
	default:
		le.PutUint64(b, math.Float64bits(value))
	}
}

// An input is the unread part of a blob. Past its end it gives zeros, and remembers the error.
type input struct {
	data []byte
	err  error
}

func (in *input) take(n int) []byte {
	if n < 0 || n > len(in.data) {
		in.data, in.err = nil, io.ErrUnexpectedEOF
		return nil
	}
	taken := in.data[:n]
	in.data = in.data[n:]
	return taken
}

func (in *input) number(k kind) float64 {
	if b := in.take(k.size()); b != nil {
		return k.load(b)
	}
	return 0
}

func (in *input) byte() byte   { return byte(in.number(uint8Kind)) }
func (in *input) integer() int { return int(in.number(int32Kind)) }

// words reads bits from the top down, out of little-endian 32-bit words.
type words struct {
	data []byte
	used int // in bits
}

// peek returns the next 32 bits, with zeros past the end.
func (w *words) peek() uint32 {
	var pair [8]byte
	copy(pair[:], w.data[min(w.used/32*4, len(w.data)):])
	return uint32(bits.RotateLeft64(binary.LittleEndian.Uint64(pair[:]), 32) << (w.used % 32) >> 32)
}

func (w *words) read(width int) uint32 {
	value := w.peek() >> (32 - width)
	w.used += width
	return value
}

// readStuffed fills dst from a bit-stuffed array, which may hold indexes into a table of values.
func (d *Decoder) readStuffed(dst []uint32) error {
	const hasTable = 0x20
	flags := d.in.byte()
	width, countKind := int(flags&31), [...]kind{uint32Kind, uint16Kind, uint8Kind, uint8Kind}[flags>>6]
	if count := int(d.in.number(countKind)); count != len(dst) {
		return fmt.Errorf("a LERC array has %d values, not %d", count, len(dst))
	}
	if flags&hasTable == 0 {
		d.unstuff(dst, width)
		return nil
	}
	var table [256]uint32
	last := max(int(d.in.byte())-1, 0)
	d.unstuff(table[1:last+1], width) // the first value is 0, and is not stored
	d.unstuff(dst, bits.Len(uint(last)))
	for i, index := range dst {
		if int(index) > last {
			return errors.New("a LERC index lies outside its table")
		}
		dst[i] = table[index]
	}
	return nil
}

func (d *Decoder) unstuff(dst []uint32, width int) {
	packed := d.in.take((len(dst)*width + 7) / 8)
	if d.version == 2 {
		// Version 2 fills words from the top, and drops the last one's unused low bytes.
		w := words{data: slices.Insert(slices.Clone(packed), len(packed)&^3, make([]byte, -len(packed)&3)...)}
		for i := range dst {
			dst[i] = w.read(width)
		}
		return
	}
	var held uint64
	heldBits := 0
	for i := range dst {
		for ; heldBits < width && len(packed) > 0; heldBits += 8 {
			held |= uint64(packed[0]) << heldBits
			packed = packed[1:]
		}
		dst[i] = uint32(held & (1<<width - 1))
		held >>= width
		heldBits -= width
	}
}
