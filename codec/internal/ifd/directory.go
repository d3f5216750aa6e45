package ifd

import (
	"bytes"
	"fmt"
	"math"
	"slices"

	"github.com/imgconv/imgconv/internal/picture"
	"github.com/imgconv/imgconv/internal/sample"
	"github.com/imgconv/imgconv/internal/shuffle"
)

// A Directory gives the values of its tags. A tag that cannot be read counts
// as absent, and the first such failure is kept in Err.
type Directory struct {
	File   *File
	Offset int64
	Next   int64 // the offset of the next directory, or 0
	// LinkBytes is how much of the link to the next directory the file holds.
	LinkBytes int
	Err       error

	entries []byte
}

// Size is the number of bytes that the directory's entries take.
func (d *Directory) Size() int { return len(d.entries) }

// Directory reads the directory at an offset.
func (f *File) Directory(offset int64) (*Directory, error) {
	b, err := f.read(offset, 1, f.Variant.countSize)
	if err != nil {
		return nil, err
	}
	count := f.number(b)
	if count == 0 || count > math.MaxUint16 {
		return nil, fmt.Errorf("%w: the directory at offset %d has %d entries", picture.ErrDamaged, offset, count)
	}
	end := f.Variant.directorySize(int(count)) - f.Variant.OffsetSize
	linkBytes := int(min(max(f.Source.Size()-offset-int64(end), 0), int64(f.Variant.OffsetSize)))
	if b, err = f.read(offset, 1, end+linkBytes); err != nil {
		return nil, err
	}
	d := &Directory{File: f, Offset: offset, entries: b[f.Variant.countSize:end], LinkBytes: linkBytes}
	if linkBytes == f.Variant.OffsetSize {
		d.Next = f.number(b[end:])
	}
	return d, nil
}

// Entry returns the stored entry of a tag, or nil.
func (d *Directory) Entry(t Tag) []byte {
	for entry := range slices.Chunk(d.entries, d.File.Variant.entrySize()) {
		if d.File.number(entry[:2]) == int64(t) {
			return entry
		}
	}
	return nil
}

// Has reports whether the tag is there.
func (d *Directory) Has(t Tag) bool { return d.Entry(t) != nil }

// Count is the number of a tag's values, which are not read.
func (d *Directory) Count(t Tag) int64 {
	if entry := d.Entry(t); entry != nil {
		return d.File.number(entry[4:][:d.File.Variant.OffsetSize])
	}
	return 0
}

func (d *Directory) fail(t Tag, err error) {
	if d.Err == nil {
		d.Err = fmt.Errorf("tag %d: %w", t, err)
	}
}

// Values returns a tag's values as they are stored, and the size of one.
func (d *Directory) Values(t Tag, accepted ...Type) (values []byte, size int) {
	entry := d.Entry(t)
	if entry == nil {
		return nil, 1
	}
	kind := Type(d.File.number(entry[2:4]))
	if !slices.Contains(accepted, kind) {
		d.fail(t, fmt.Errorf("%w: its values have the wrong type, %d", picture.ErrDamaged, kind))
		return nil, 1
	}
	count, value, size := d.Count(t), entry[4+d.File.Variant.OffsetSize:], kind.size()
	if count <= int64(len(value)/size) {
		return slices.Clone(value[:int(count)*size]), size
	}
	values, err := d.File.read(d.File.number(value), count, size)
	if err != nil {
		d.fail(t, err)
		return nil, 1
	}
	return values, size
}

// Integers is a list kept as it is stored, since it may have an item for every row.
type Integers struct {
	file   *File
	values []byte
	size   int
}

// Len is the number of values.
func (l Integers) Len() int { return len(l.values) / max(l.size, 1) }

// At returns the value at an index.
func (l Integers) At(i int) int64 { return l.file.number(l.values[i*l.size:][:l.size]) }

// Integers returns the values of a tag of any integer type.
func (d *Directory) Integers(t Tag) Integers {
	values, size := d.Values(t, Byte, Short, Long, Long8, SByte, SShort, SLong, SLong8,
		IFD, IFD8)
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
	if kind := Type(d.File.number(d.Entry(t)[2:4])); kind == Rational || kind == SRational {
		size /= 2
	}
	if d.File.BigEndian && size > 1 {
		shuffle.Swap(b, size)
	}
	switch Type(d.File.number(d.Entry(t)[2:4])) {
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

func quotients(terms []float64) []float64 {
	numbers := make([]float64, len(terms)/2)
	for i := range numbers {
		if terms[2*i+1] != 0 {
			numbers[i] = terms[2*i] / terms[2*i+1]
		}
	}
	return numbers
}

// Lenient returns a copy whose failures are forgotten, for reading tags that are optional.
func (d *Directory) Lenient() *Directory { return new(*d) }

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
