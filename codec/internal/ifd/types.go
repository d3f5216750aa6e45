package ifd

// A Tag names an entry of a directory.
type Tag uint16

// Type is the type of a tag's values.
type Type uint16

// The types that the tags we read can have.
const (
	Byte      Type = 1
	ASCII     Type = 2
	Short     Type = 3
	Long      Type = 4
	Rational  Type = 5
	SByte     Type = 6
	Undefined Type = 7
	SShort    Type = 8
	SLong     Type = 9
	SRational Type = 10
	Float     Type = 11
	Double    Type = 12
	IFD       Type = 13
	Long8     Type = 16
	SLong8    Type = 17
	IFD8      Type = 18
)

// size is the number of bytes in a value, or 0 for a type that no tag we read has.
func (t Type) size() int {
	switch t {
	case Byte, ASCII, SByte, Undefined:
		return 1
	case Short, SShort:
		return 2
	case Long, SLong, Float, IFD:
		return 4
	case Double, Rational, SRational, Long8, SLong8, IFD8:
		return 8
	}
	return 0
}

// A Variant is classic TIFF or BigTIFF, which differ in the sizes of their counts and offsets.
type Variant struct {
	version    uint16
	countSize  int // of a directory's count of entries
	OffsetSize int // of an offset, and of an entry's count and value
	OffsetType Type
}

// The variants.
var (
	Classic = Variant{42, 2, 4, Long}
	BigTIFF = Variant{43, 8, 8, Long8}
)

func (v Variant) entrySize() int { return 4 + 2*v.OffsetSize }

func (v Variant) directorySize(entries int) int {
	return v.countSize + entries*v.entrySize() + v.OffsetSize
}
