package tiff

import (
	"bytes"
	"fmt"
	"math"
	"slices"

	"github.com/imgconv/imgconv/internal/picture"
	"github.com/imgconv/imgconv/internal/sample"
	"github.com/imgconv/imgconv/internal/shuffle"
)

// A container is a file's bytes, and the way that it spells numbers.
type container struct {
	source    picture.Source
	bigEndian bool
	variant
}

// openContainer reads the file's header, and returns the first directory's offset.
func openContainer(source picture.Source) (*container, int64, error) {
	var head [16]byte
	if err := picture.ReadAt(source, head[:8], 0); err != nil {
		return nil, 0, err
	}
	if hasCameraSignature(head[:]) {
		return nil, 0, picture.ErrCameraRaw
	}
	if !Sniff(head[:]) {
		return nil, 0, fmt.Errorf("%w: %q is not a TIFF signature", picture.ErrDamaged, head[:4])
	}
	if err := picture.ReadAt(source, head[8:], 8); err != nil {
		return nil, 0, err
	}
	c := &container{source, head[0] == 'M', classic}
	if c.number(head[2:4]) == int64(bigTIFF.version) {
		c.variant = bigTIFF
	}
	first := c.number(head[c.offsetSize:][:c.offsetSize])
	if c.variant == classic && first >= int64(len(head)) && hasCameraMark(head[8:]) {
		return nil, 0, picture.ErrCameraRaw
	}
	return c, first, nil
}

// number decodes an unsigned integer, and saturates one of 64 bits.
func (c *container) number(b []byte) int64 {
	var n uint64
	for i, digit := range b {
		if c.bigEndian {
			n = n<<8 | uint64(digit)
		} else {
			n |= uint64(digit) << (8 * i)
		}
	}
	return int64(min(n, math.MaxInt64))
}

// read takes memory only for what the file holds.
func (c *container) read(offset, count int64, size int) ([]byte, error) {
	length := min(count, math.MaxInt64/int64(size)) * int64(size)
	if err := picture.CheckExtent(c.source, offset, length); err != nil {
		return nil, err
	}
	b := make([]byte, length)
	return b, picture.ReadAt(c.source, b, offset)
}

// A directory gives the values of its tags. A tag that cannot be read counts
// as absent, and the first such failure stays in err.
type directory struct {
	*container
	offset  int64
	entries []byte
	next    int64
	// linkBytes is how much of the link to the next directory the file holds.
	linkBytes int
	err       error
}

func (c *container) directory(offset int64) (*directory, error) {
	b, err := c.read(offset, 1, c.countSize)
	if err != nil {
		return nil, err
	}
	count := c.number(b)
	if count == 0 || count > math.MaxUint16 {
		return nil, fmt.Errorf("%w: the directory at offset %d has %d entries", picture.ErrDamaged, offset, count)
	}
	end := c.directorySize(int(count)) - c.offsetSize
	linkBytes := int(min(max(c.source.Size()-offset-int64(end), 0), int64(c.offsetSize)))
	if b, err = c.read(offset, 1, end+linkBytes); err != nil {
		return nil, err
	}
	d := &directory{container: c, offset: offset, entries: b[c.countSize:end], linkBytes: linkBytes}
	if linkBytes == c.offsetSize {
		d.next = c.number(b[end:])
	}
	return d, nil
}

func (d *directory) find(t tag) []byte {
	for entry := range slices.Chunk(d.entries, d.entrySize()) {
		if d.number(entry[:2]) == int64(t) {
			return entry
		}
	}
	return nil
}

func (d *directory) has(t tag) bool { return d.find(t) != nil }

// count is the number of a tag's values, which are not read.
func (d *directory) count(t tag) int64 {
	if entry := d.find(t); entry != nil {
		return d.number(entry[4:][:d.offsetSize])
	}
	return 0
}

func (d *directory) fail(t tag, err error) {
	if d.err == nil {
		d.err = fmt.Errorf("tag %d: %w", t, err)
	}
}

// field returns a tag's values as they are stored, and the size of one.
func (d *directory) field(t tag, accepted ...fieldType) (values []byte, size int) {
	entry := d.find(t)
	if entry == nil {
		return nil, 1
	}
	kind := fieldType(d.number(entry[2:4]))
	if !slices.Contains(accepted, kind) {
		d.fail(t, fmt.Errorf("%w: its values have the wrong type, %d", picture.ErrDamaged, kind))
		return nil, 1
	}
	count, value, size := d.count(t), entry[4+d.offsetSize:], kind.size()
	if count <= int64(len(value)/size) {
		return slices.Clone(value[:int(count)*size]), size
	}
	values, err := d.read(d.number(value), count, size)
	if err != nil {
		d.fail(t, err)
		return nil, 1
	}
	return values, size
}

// integers is a list kept as it is stored, since it may have an item for every row.
type integers struct {
	container *container
	values    []byte
	size      int
}

func (l integers) len() int { return len(l.values) / l.size }

func (l integers) at(i int) int64 { return l.container.number(l.values[i*l.size:][:l.size]) }

func (d *directory) integers(t tag) integers {
	values, size := d.field(t, typeByte, typeShort, typeLong, typeLong8, typeSByte, typeSShort, typeSLong, typeSLong8,
		typeIFD, typeIFD8)
	return integers{d.container, values, size}
}

func (d *directory) integer(t tag, absent int64) int64 {
	if list := d.integers(t); list.len() > 0 {
		return list.at(0)
	}
	return absent
}

// rationals returns as many values as there are defaults.
func (d *directory) rationals(t tag, defaults ...float64) []float64 {
	b, size := d.field(t, typeRational)
	if len(b) < size*len(defaults) {
		return defaults
	}
	terms, values := integers{d.container, b, size / 2}, slices.Clone(defaults)
	for i := range values {
		if denominator := terms.at(2*i + 1); denominator != 0 {
			values[i] = float64(terms.at(2*i)) / float64(denominator)
		}
	}
	return values
}

// lenient is for the tags that a picture can do without: it forgets their failures.
func (d *directory) lenient() *directory { return new(*d) }

func (d *directory) text(t tag) string {
	b, _ := d.field(t, typeASCII, typeByte, typeUndefined)
	return string(bytes.TrimRight(b, "\x00"))
}

// array returns the values of a tag that has only one proper type.
func array[T uint16 | float64](d *directory, t tag, kind fieldType) []T {
	b, size := d.field(t, kind)
	if d.bigEndian && len(b) > 0 {
		shuffle.Swap(b, size)
	}
	return slices.Clone(sample.View[T](b))
}
