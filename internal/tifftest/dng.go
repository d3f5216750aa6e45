package tifftest

import (
	"encoding/binary"
	"math/bits"
	"slices"
)

// An Opcode is a step in a DNG's list.
type Opcode struct {
	ID, Flags  uint32
	Parameters []byte
}

// An OpcodeArea is the samples that an opcode changes.
type OpcodeArea struct{ Top, Left, Bottom, Right, Plane, Planes, RowPitch, ColumnPitch uint32 }

func appendBig[T uint32 | float32 | float64 | OpcodeArea](b []byte, values ...T) []byte {
	b, _ = binary.Append(b, binary.BigEndian, values) // Each of the types has a fixed size.
	return b
}

// Polynomial makes a MapPolynomial, with its coefficients from the constant up.
func (a OpcodeArea) Polynomial(coefficients ...float64) Opcode {
	return Opcode{ID: 8, Parameters: appendBig(appendBig(appendBig(nil, a), uint32(len(coefficients)-1)), coefficients...)}
}

// GainMap makes a GainMap of one plane, whose outer points lie on the picture's edges.
func (a OpcodeArea) GainMap(rows ...[]float32) Opcode {
	spacing := func(points int) float64 { return 1 / float64(max(points-1, 1)) }
	b := appendBig(appendBig(nil, a), uint32(len(rows)), uint32(len(rows[0])))
	b = appendBig(appendBig(b, spacing(len(rows)), spacing(len(rows[0])), 0, 0), uint32(1))
	return Opcode{ID: 9, Parameters: appendBig(b, slices.Concat(rows...)...)}
}

// Opcodes makes the value of an opcode list.
func Opcodes(opcodes ...Opcode) *Value {
	const version = 0x01030000
	b := appendBig(nil, uint32(len(opcodes)))
	for _, op := range opcodes {
		b = append(appendBig(b, op.ID, version, op.Flags, uint32(len(op.Parameters))), op.Parameters...)
	}
	return Bytes(b)
}

// Rationals makes a value of fractions, from each one's numerator and denominator.
func Rationals(terms ...int) *Value {
	v := value(5, 4, terms)
	v.paired = true
	return v
}

// LosslessJPEG returns a [Page.Compress] for little-endian blocks of 16-bit samples. It
// predicts from the left, and gives each size of difference a code of five bits.
func LosslessJPEG(width, components int) func(block []byte) []byte {
	return func(block []byte) []byte {
		pitch := width * components
		height := len(block) / 2 / pitch
		out := []byte{0xff, 0xd8, 0xff, 0xc4, 0, 36, 0, 0, 0, 0, 0, 17}
		out = append(out, make([]byte, 11)...)
		for size := range byte(17) {
			out = append(out, size)
		}
		out = append(out, 0xff, 0xc3, 0, byte(8+3*components), 16, byte(height>>8), byte(height), byte(width>>8), byte(width), byte(components))
		scan := []byte{0xff, 0xda, 0, byte(6 + 2*components), byte(components)}
		for c := range byte(components) {
			out, scan = append(out, c, 0x11, 0), append(scan, c, 0)
		}
		return slices.Concat(out, scan, []byte{1, 0, 0}, codeDifferences(block, pitch, components), []byte{0xff, 0xd9})
	}
}

func codeDifferences(block []byte, pitch, components int) (out []byte) {
	held, heldBits := 0, 0
	put := func(code, width int) {
		held, heldBits = held<<width|code&(1<<width-1), heldBits+width
		for ; heldBits >= 8; heldBits -= 8 {
			if out = append(out, byte(held>>(heldBits-8))); out[len(out)-1] == 0xff {
				out = append(out, 0)
			}
		}
	}
	at := func(i int) uint16 { return binary.LittleEndian.Uint16(block[2*i:]) }
	for i := range len(block) / 2 {
		predicted := uint16(1 << 15)
		if i%pitch >= components {
			predicted = at(i - components)
		} else if i >= pitch {
			predicted = at(i - pitch)
		}
		step := int(int16(at(i) - predicted))
		size := bits.Len(uint(max(step, -step)))
		if put(size, 5); step < 0 {
			step--
		}
		put(step, size%16) // The one difference of 16 bits needs no more than its size.
	}
	put(-1, 7)
	return out
}
