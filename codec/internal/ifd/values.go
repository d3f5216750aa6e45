package ifd

import (
	"bytes"
	"math"
	"slices"

	"github.com/imgconv/imgconv/internal/sample"
	"github.com/imgconv/imgconv/internal/shuffle"
)

// Integers is a list kept as it is stored, since it may have an item for every row.
type Integers struct {
	file   *File
	values []byte
	size   int
}

// Len is the number of values.
func (l Integers) Len() int { return len(l.values) / max(l.size, 1) }

// At returns the value at an index. It reads a signed type as unsigned.
func (l Integers) At(i int) int64 { return l.file.number(l.values[i*l.size:][:l.size]) }

// Integers returns the values of a tag of any integer type.
func (d *Directory) Integers(t Tag) Integers {
	values, size := d.Values(t, Byte, Short, Long, Long8, SByte, SShort, SLong, SLong8, IFD, IFD8)
	return Integers{d.File, values, size}
}

// Integer returns a tag's first value, or absent if it has none.
func (d *Directory) Integer(t Tag, absent int64) int64 {
	if list := d.Integers(t); list.Len() > 0 {
		return list.At(0)
	}
	return absent
}

// Rationals returns as many values as there are defaults, which stand in for missing ones.
func (d *Directory) Rationals(t Tag, defaults ...float64) []float64 {
	b, size := d.Values(t, Rational)
	if len(b) < size*len(defaults) {
		return defaults
	}
	terms, values := Integers{d.File, b, size / 2}, slices.Clone(defaults)
	for i := range values {
		if denominator := terms.At(2*i + 1); denominator != 0 {
			values[i] = float64(terms.At(2*i)) / float64(denominator)
		}
	}
	return values
}

// Numbers returns the values of a tag of any numeric type. One that is not finite, such as 0/0, is 0.
func (d *Directory) Numbers(t Tag) []float64 {
	b, size := d.Values(t, Byte, Short, Long, Long8, SShort, SLong, Rational, SRational, Float, Double)
	if len(b) == 0 {
		return nil
	}
	kind := d.entryType(d.Entry(t))
	if kind == Rational || kind == SRational {
		size /= 2
	}
	if d.File.BigEndian && size > 1 {
		shuffle.Swap(b, size)
	}
	switch kind {
	case Byte:
		return finite[uint8](b)
	case Short:
		return finite[uint16](b)
	case SShort:
		return finite[int16](b)
	case Long:
		return finite[uint32](b)
	case SLong:
		return finite[int32](b)
	case Float:
		return finite[float32](b)
	case Rational:
		return quotients(finite[uint32](b))
	case SRational:
		return quotients(finite[int32](b))
	case Long8:
		return finite[uint64](b)
	}
	return finite[float64](b)
}

// finite widens little-endian numbers, with 0 for those that are not finite.
func finite[T sample.Number](b []byte) []float64 {
	stored := sample.View[T](b)
	numbers := make([]float64, len(stored))
	for i, n := range stored {
		if math.Abs(float64(n)) <= math.MaxFloat64 {
			numbers[i] = float64(n)
		}
	}
	return numbers
}

// quotients divides each pair of terms, with 0 for a division by zero.
func quotients(terms []float64) []float64 {
	numbers := make([]float64, len(terms)/2)
	for i := range numbers {
		if terms[2*i+1] != 0 {
			numbers[i] = terms[2*i] / terms[2*i+1]
		}
	}
	return numbers
}

// Text returns the text of a tag, without the NULs that end it.
func (d *Directory) Text(t Tag) string {
	b, _ := d.Values(t, ASCII, Byte, Undefined)
	return string(bytes.TrimRight(b, "\x00"))
}

// Array returns the values of a tag that has only one proper type.
func Array[T uint16 | float64](d *Directory, t Tag, kind Type) []T {
	b, size := d.Values(t, kind)
	if d.File.BigEndian && len(b) > 0 {
		shuffle.Swap(b, size)
	}
	return slices.Clone(sample.View[T](b))
}
