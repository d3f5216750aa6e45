package cpu

import (
	"math"

	"github.com/imgconv/imgconv/internal/kernel"
	"github.com/imgconv/imgconv/internal/sample"
)

// stride is a whole number of turns of any routine's loop, in samples.
const stride = 32

// A routine is assembly that handles n samples, a positive multiple of stride,
// and adds to the [kernel.Counts] that start at counts. Its declaration says
// what the operands are.
type routine func(dst, src *byte, n int, operands *[4]float32, counts *uint64)

// routines is the dispatch table of one instruction set.
type routines struct {
	scaleU16ToHalf, scaleI16ToHalf routine
	keepU16ToHalf, keepI16ToHalf   routine
	floatToHalf, nodataToHalf      routine
	halfToFloat, scaleToFloat      routine
	halfToUnsigned                 routine
	floatToUnsigned                routine
	packNearest, packTruncated     routine
	packHalf, packFloat            routine
	unpack                         routine
	premultiply, unpremultiply     routine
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
		return alphaCall(r.premultiply, s.Colour, s.Alpha).run
	case kernel.Unpremultiply:
		return alphaCall(r.unpremultiply, s.Colour, s.Alpha).run
	}
	return byDefinition(step)
}

func alphaCall(code routine, colour, alpha kernel.Lane) *call {
	return &call{code: code, dst: colour, src: alpha, dstSize: sample.F32.Size(), srcSize: sample.F32.Size()}
}

func (r *routines) convert(step kernel.Convert) stage {
	shortcut := step.Shortcut()
	if shortcut == kernel.Copy {
		return func(w *workspace, _ *kernel.Counts) { copy(w.lanes[step.Dst], w.lanes[step.Src]) }
	}
	c := &call{dst: step.Dst, src: step.Src, dstSize: step.To.Size(), srcSize: step.From.Size()}
	if c.code, c.operands = r.choose(&step.Map); c.code == nil {
		return general(step)
	}
	step.One(0, &c.ofZero)
	if shortcut == kernel.ScaleToHalf {
		return redoAboveScale(c, general(step))
	}
	return c.run
}

// choose returns the routine for m's shortcut, if there is one, and its operands.
func (r *routines) choose(m *kernel.Map) (routine, [4]float32) {
	signed, half := m.From == sample.I16, m.From == sample.F16
	switch m.Shortcut() {
	case kernel.ScaleToHalf:
		return either(signed, r.scaleI16ToHalf, r.scaleU16ToHalf), [4]float32{m.HalfFactor(), float32(m.Ceiling)}
	case kernel.KeepToHalf:
		return either(signed, r.keepI16ToHalf, r.keepU16ToHalf), halfOperands(m)
	case kernel.FloatToHalf:
		return either(m.HasNodata, r.nodataToHalf, r.floatToHalf), halfOperands(m)
	case kernel.HalfToFloat:
		return r.halfToFloat, [4]float32{}
	case kernel.ScaleToFloat:
		return r.scaleToFloat, [4]float32{float32(m.Ceiling), float32(either(m.From == sample.Unit16, m.Ceiling, math.MaxUint16))}
	case kernel.FloatToUnsigned:
		return either(half, r.halfToUnsigned, r.floatToUnsigned), [4]float32{float32(m.Scale.Mul)}
	case kernel.PackUnsigned:
		return either(m.Truncate, r.packTruncated, r.packNearest), [4]float32{}
	case kernel.PackFloat:
		return either(half, r.packHalf, r.packFloat), [4]float32{m.Bias()}
	case kernel.UnpackUnsigned:
		return r.unpack, [4]float32{}
	default:
		return nil, [4]float32{}
	}
}

// halfOperands gives the least size that saturates, the nodata value, its fill,
// and a number that is NaN only if NaN is nodata.
func halfOperands(m *kernel.Map) [4]float32 {
	const roundsToInfinity = sample.MaxHalf + 16
	limit := either(m.OverflowToInfinity, math.Inf(1), roundsToInfinity)
	if !m.HasNodata || !m.From.Holds(m.Nodata) {
		return [4]float32{float32(limit), float32(math.NaN())} // equal to nothing
	}
	return [4]float32{float32(limit), float32(m.Nodata), float32(sample.F16.Round(m.Fill)), float32(m.Nodata)}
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

// A call is a routine bound to its lanes and operands.
type call struct {
	code             routine
	operands         [4]float32
	dst, src         kernel.Lane
	dstSize, srcSize int
	ofZero           kernel.Counts // the events of a zero sample
}

func (c *call) run(w *workspace, counts *kernel.Counts) {
	dst, src := w.lanes[c.dst], w.lanes[c.src]
	whole := w.samples &^ (stride - 1)
	if whole > 0 {
		c.code(&dst[0], &src[0], whole, &c.operands, &counts[0])
	}
	if whole == w.samples {
		return
	}
	// The rest is padded with zeros, whose events are then taken back.
	dst, src = dst[whole*c.dstSize:], src[whole*c.srcSize:]
	tail := &w.tail
	clear(tail.dst[copy(tail.dst[:], dst):])
	clear(tail.src[copy(tail.src[:], src):])
	c.code(&tail.dst[0], &tail.src[0], stride, &c.operands, &counts[0])
	copy(dst, tail.dst[:])
	for event, n := range &c.ofZero {
		counts[event] -= n * uint64(whole+stride-w.samples)
	}
}
