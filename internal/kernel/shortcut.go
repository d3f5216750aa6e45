package kernel

import (
	"math"

	"github.com/imgconv/imgconv/internal/sample"
)

// A Shortcut is a fast path: a class of maps that float32 or integer arithmetic
// computes exactly, and for which backends have vector code. Each gives the same bits
// and counts as [Map.One]. Only KeepToHalf and FloatToHalf allow nodata.
type Shortcut uint8

// These are the shortcuts.
const (
	NoShortcut Shortcut = iota
	// Copy leaves samples of any type as they are.
	Copy
	// ScaleToHalf multiplies U16, or symmetric I16, by [Map.HalfFactor] in float32 and
	// rounds to half. That is exact only for samples up to the ceiling.
	ScaleToHalf
	// KeepToHalf rounds U16 or I16 to half with no scaling. It saturates, and counts
	// inexact results.
	KeepToHalf
	// FloatToHalf rounds F32 to half, with or without saturation.
	FloatToHalf
	// HalfToFloat widens F16 to F32.
	HalfToFloat
	// ScaleToFloat divides U16 or Unit16 by its full scale in float32.
	ScaleToFloat
	// FloatToUnsigned multiplies F16 or F32 by the greatest code of a U16 output. A
	// fused add of 1.5 * 2^23 rounds the product once. NaN gives 0.
	FloatToUnsigned
	// PackUnsigned takes U16 with a full scale of 65535 to Unit16.
	PackUnsigned
	// PackFloat takes F16 or F32 to Unit16. NaN gives 0.
	PackFloat
	// UnpackUnsigned takes Unit16 to U16 with a full scale of 65535.
	UnpackUnsigned
)

// Shortcut returns the fast path that computes m, or NoShortcut.
func (m *Map) Shortcut() Shortcut {
	switch {
	case m.Reserve || m.Uncounted:
		return NoShortcut
	case m.To == sample.F16 && m.Scale == Identity && m.Ceiling == 0 && !m.Symmetric && m.From != sample.F16:
		return m.unscaledToHalf()
	case m.HasNodata || m.Fill != 0:
		return NoShortcut
	case m.From.Float() || m.From == m.To:
		return m.fromFloatOrSame()
	}
	return m.fromScaled()
}

func (m *Map) unscaledToHalf() Shortcut {
	switch {
	case (m.From == sample.U16 || m.From == sample.I16) && m.CountInexact && !m.OverflowToInfinity:
		return KeepToHalf
	case m.From == sample.F32 && !m.CountInexact && (!m.HasNodata || sample.F32.Holds(m.Nodata)):
		return FloatToHalf
	}
	return NoShortcut
}

func (m *Map) fromFloatOrSame() Shortcut {
	narrow := m.From == sample.F16 || m.From == sample.F32
	_, top := m.Limits()
	switch {
	case m.Symmetric || m.canExceedCeiling():
		return NoShortcut
	case narrow && m.To == sample.U16 && m.Scale == Affine{Mul: top, Div: 1}:
		return FloatToUnsigned
	case m.Scale != Identity:
		return NoShortcut
	case m.From == m.To && m.To != sample.Unit16 && m.Max == 0:
		return Copy
	case m.From == sample.F16 && m.To == sample.F32:
		return HalfToFloat
	case narrow && m.To == sample.Unit16:
		return PackFloat
	}
	return NoShortcut
}

func (m *Map) fromScaled() Shortcut {
	fullScale := !m.Symmetric && m.Ceiling != 0 && m.Scale == Over(m.Ceiling)
	switch {
	case m.To == sample.F16 && m.HalfFactor() != 0:
		return ScaleToHalf
	case m.To == sample.F32 && fullScale && m.To.Holds(m.Ceiling) && !m.CountInexact && (m.From == sample.U16 || m.From == sample.Unit16):
		return ScaleToFloat
	case m.From == sample.U16 && m.PacksExactly() && m.Ceiling == math.MaxUint16:
		return PackUnsigned
	case m.From == sample.Unit16 && m.To == sample.U16 && m.Max == 0 && m.Ceiling == sample.UnitOne &&
		m.Scale == Affine{Mul: math.MaxUint16, Div: sample.UnitOne}:
		return UnpackUnsigned
	}
	return NoShortcut
}

func (m *Map) canExceedCeiling() bool {
	_, top := m.From.Limits()
	return m.Ceiling != 0 && (m.Ceiling < top || m.From == sample.Unit16)
}

// halfFactors maps a full scale to the bits of a float32 near its reciprocal. For every
// sample up to that scale, multiplying by this factor gives the same half as exact
// division. The float32 nearest to the reciprocal does not always do so, because the
// product is rounded twice: to float32 and then to half.
var halfFactors = map[float64]uint32{
	1<<8 - 1:  0x3b808081,
	1<<9 - 1:  0x3b004020,
	1<<10 - 1: 0x3a802008,
	1<<11 - 1: 0x3a001002,
	1<<12 - 1: 0x39800800,
	1<<13 - 1: 0x39000400,
	1<<14 - 1: 0x388001ff,
	1<<15 - 1: 0x380000ff,
	1<<16 - 1: 0x3780007f,
}

// HalfFactor is the multiplier of [ScaleToHalf], or 0 if m has none.
func (m *Map) HalfFactor() float32 {
	unsigned := m.From == sample.U16 && !m.Symmetric && m.Scale == Over(m.Ceiling)
	signed := m.From == sample.I16 && m.Symmetric && m.Ceiling == 0 && m.Scale == Over(math.MaxInt16)
	if m.CountInexact || !unsigned && !signed {
		return 0
	}
	return math.Float32frombits(halfFactors[m.Scale.Div])
}
