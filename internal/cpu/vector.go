package cpu

import (
	"math"
	"unsafe"

	"github.com/imgconv/imgconv/internal/kernel"
	"github.com/imgconv/imgconv/internal/sample"
)

// stride is a whole number of turns of any routine's loop, in samples.
const stride = 32

// A routine is assembly that handles n samples, a positive multiple of stride,
// and adds to the [kernel.Counts] that start at counts. Its declaration says
// what the operands are, and whether it has a third lane.
type routine func(dst, src, third *byte, n int, operands *float32, counts *uint64)

// routines is the dispatch table of one instruction set.
type routines struct {
	scaleU16ToHalf, scaleI16ToHalf routine
	keepU16ToHalf, keepI16ToHalf   routine
	floatToHalf, nodataToHalf      routine
	halfToFloat, scaleToFloat      routine
	halfToUnsigned                 routine
	floatToUnsigned                routine
	halfToOctet, floatToOctet      routine
	packNearest, packTruncated     routine
	packHalf, packFloat            routine
	unpack                         routine
	premultiply, unpremultiply     routine
	premultiplySparing             routine
	frexp32, frexp64               routine
	cbrt, cbrtWithToe              routine
	cube, cubeWithToe              routine
	matrix, curve                  routine

	// These three may be nil.
	estimateFloat, estimateDouble, wholeToWord routine
}

// stage picks the fastest way to run step.
func (r *routines) stage(step kernel.Step) stage {
	if r == nil {
		return byDefinition(step)
	}
	switch s := step.(type) {
	case kernel.Convert:
		return r.convert(s)
	case kernel.Premultiply:
		return onFloats(either(s.SparesClear, r.premultiplySparing, r.premultiply), nil, s.Colour, s.Alpha).run
	case kernel.Unpremultiply:
		return onFloats(r.unpremultiply, nil, s.Colour, s.Alpha).run
	case kernel.Frexp:
		lanes := []argument{{s.Mantissa, s.Type.Size()}, {s.Src, s.Type.Size()}, {s.Exponent, sample.I32.Size()}}
		return (&call{code: either(s.Type == sample.F32, r.frexp32, r.frexp64), lanes: lanes}).run
	case kernel.Cbrt:
		return onFloats(either(s.Toe, r.cbrtWithToe, r.cbrt), nil, s.Dst, s.Src).run
	case kernel.Cube:
		return onFloats(either(s.Toe, r.cubeWithToe, r.cube), nil, s.Lane, s.Lane).run
	case kernel.Matrix:
		c := onFloats(r.matrix, &s.Rows[0][0], s.Lanes[:]...)
		c.writesSrc = true
		return c.run
	case kernel.Curve:
		return onFloats(r.curve, &s.Spline[0][0], s.Lane, s.Lane).run
	}
	return byDefinition(step)
}

func onFloats(code routine, operands *float32, lanes ...kernel.Lane) *call {
	c := &call{code: code, operands: operands}
	for _, lane := range lanes {
		c.lanes = append(c.lanes, argument{lane, sample.F32.Size()})
	}
	return c
}

func (r *routines) convert(step kernel.Convert) stage {
	shortcut := step.Shortcut()
	if shortcut == kernel.Copy {
		return func(w *workspace, _ *kernel.Counts) { copy(w.lanes[step.Dst], w.lanes[step.Src]) }
	}
	code, operands := r.choose(&step.Map)
	if code == nil {
		return r.general(step)
	}
	c := &call{code: code, operands: unsafe.SliceData(operands), lanes: []argument{{step.Dst, step.To.Size()}, {step.Src, step.From.Size()}}}
	step.One(0, &c.ofZero)
	if shortcut == kernel.ScaleToHalf {
		return redoAboveScale(c, r.general(step))
	}
	return c.run
}

// choose returns the routine for m, if there is one, and its operands.
func (r *routines) choose(m *kernel.Map) (routine, []float32) {
	signed, half := m.From == sample.I16, m.From == sample.F16
	switch m.Shortcut() {
	case kernel.ScaleToHalf:
		return either(signed, r.scaleI16ToHalf, r.scaleU16ToHalf), []float32{m.HalfFactor(), float32(m.Ceiling)}
	case kernel.KeepToHalf:
		return either(signed, r.keepI16ToHalf, r.keepU16ToHalf), halfOperands(m, 1)
	case kernel.FloatToHalf:
		return either(m.HasNodata, r.nodataToHalf, r.floatToHalf), halfOperands(m, 1)
	case kernel.HalfToFloat:
		return r.halfToFloat, nil
	case kernel.ScaleToFloat:
		return r.scaleToFloat, []float32{float32(m.Ceiling), float32(either(m.From == sample.Unit16, m.Ceiling, math.MaxUint16))}
	case kernel.FloatToUnsigned:
		return either(half, r.halfToUnsigned, r.floatToUnsigned), []float32{float32(m.Scale.Mul)}
	case kernel.PackUnsigned:
		return either(m.Truncate, r.packTruncated, r.packNearest), nil
	case kernel.PackFloat:
		return either(half, r.packHalf, r.packFloat), []float32{m.Bias()}
	case kernel.UnpackUnsigned:
		return r.unpack, nil
	default:
		return r.chooseNearShortcut(m)
	}
}

// chooseNearShortcut knows the maps that differ from a shortcut only by the width
// of the output, or by a power of two.
func (r *routines) chooseNearShortcut(m *kernel.Map) (routine, []float32) {
	wider, unscaled := *m, *m
	_, wider.Max = m.Limits()
	wider.To, unscaled.Scale = sample.U16, kernel.Identity
	switch {
	case m.To == sample.U8 && wider.Shortcut() == kernel.FloatToUnsigned:
		return either(m.From == sample.F16, r.halfToOctet, r.floatToOctet), []float32{float32(wider.Max)}
	case unscaled.Shortcut() == kernel.FloatToHalf && shiftsExponent(m.Scale):
		return either(m.HasNodata, r.nodataToHalf, r.floatToHalf), halfOperands(m, m.Scale.Mul/m.Scale.Div)
	}
	return nil, nil
}

// shiftsExponent reports whether a multiplies by a power of two, and one so
// moderate that every half comes from a normal float32.
func shiftsExponent(a kernel.Affine) bool {
	mul, _ := math.Frexp(a.Mul)
	div, _ := math.Frexp(a.Div)
	factor := a.Mul / a.Div
	return a.Add == 0 && mul == 0.5 && div == 0.5 && factor >= 0x1p-100 && factor <= 0x1p100
}

// halfOperands gives the least size that saturates, the nodata value, its fill, a
// number that is NaN only if NaN is nodata, the size to saturate to, and the
// factor. The routines multiply last, so all are in the units of the input.
func halfOperands(m *kernel.Map, factor float64) []float32 {
	const roundsToInfinity = sample.MaxHalf + 16
	limit := either(m.OverflowToInfinity, math.Inf(1), roundsToInfinity)
	nodata, nanIfNodata := float32(m.Nodata), float32(m.Nodata)
	if !m.HasNodata || !m.From.Holds(m.Nodata) {
		nodata, nanIfNodata = float32(math.NaN()), 0 // equal to nothing
	}
	fill := sample.F16.Round(m.Fill)
	return []float32{float32(limit / factor), nodata, float32(fill / factor), nanIfNodata, float32(sample.MaxHalf / factor), float32(factor)}
}

func either[T any](first bool, a, b T) T {
	if first {
		return a
	}
	return b
}

// redoAboveScale hands exact the blocks in which fast meets a sample above the
// ceiling, where its factor is not proven.
func redoAboveScale(fast *call, exact stage) stage {
	return func(w *workspace, counts *kernel.Counts) {
		before := counts[kernel.AboveScale]
		if fast.run(w, counts); counts[kernel.AboveScale] != before {
			counts[kernel.AboveScale] = before
			exact(w, counts)
		}
	}
}
