package kernel

import (
	"math"

	"github.com/imgconv/imgconv/internal/sample"
)

// Matrix is the step that mixes three float32 lanes, in place. Each row holds
// three factors and a constant. Nothing in it is fused.
type Matrix struct {
	Lanes [3]Lane
	Rows  [3][4]float32
}

// Apply implements [Step].
func (m Matrix) Apply(lanes [][]byte, _ *Counts) {
	var views [3][]float32
	for i, lane := range m.Lanes {
		views[i] = sample.View[float32](lanes[lane])
	}
	for i := range views[0] {
		a, b, c := views[0][i], views[1][i], views[2][i]
		for j, row := range &m.Rows {
			views[j][i] = float32(a*row[0]) + float32(b*row[1]) + float32(c*row[2]) + row[3]
		}
	}
}

// SegmentBits is how many of a float32's low bits lie within one segment of a
// spline, which leaves 64 segments to each power of two.
const SegmentBits = 17

// A Spline is a function of positive floats as cubics, highest power first, in the
// position within a segment from 0 to 1. Every backend evaluates it alike, which
// their own pow functions would not, and it is within a few ULP of a power.
type Spline [1 << (31 - SegmentBits)][4]float32

// NewSpline passes a cubic through four points of each segment of f. No inexact
// product is fused, so every processor makes the same one.
func NewSpline(f func(float64) float64) *Spline {
	s := new(Spline)
	start := func(segment int) float64 {
		return min(float64(math.Float32frombits(uint32(segment)<<SegmentBits)), 0x1p128)
	}
	y3 := f(0)
	for i := range int(math.Float32bits(math.MaxFloat32)>>SegmentBits) + 1 {
		x, third := start(i), (start(i+1)-start(i))/3
		y0, y1, y2 := y3, f(x+third), f(x+2*third)
		if y3 = f(start(i + 1)); !(math.Abs(y3) <= math.MaxFloat32) {
			s[i][3] = float32(math.Copysign(math.Inf(1), y3))
			continue
		}
		d1, d2, d3 := y1-y0, y2-2*y1+y0, y3-float64(3*y2)+float64(3*y1)-y0
		s[i] = [4]float32{float32(4.5 * d3), float32(4.5 * (d2 - d3)), float32(float64(3*d1) - float64(1.5*d2) + d3), float32(y0)}
	}
	return s
}

// At mirrors the function below 0, and passes infinity and NaN. Nothing in it is fused.
func (s *Spline) At(x float32) float32 {
	bits := math.Float32bits(x)
	magnitude := bits &^ (1 << 31)
	if magnitude > math.Float32bits(math.MaxFloat32) {
		return x
	}
	c, t := &s[magnitude>>SegmentBits], float32(magnitude&(1<<SegmentBits-1))*(1./(1<<SegmentBits))
	y := float32((float32((float32(c[0]*t)+c[1])*t)+c[2])*t) + c[3]
	return math.Float32frombits(math.Float32bits(y) ^ bits&(1<<31))
}

// Curve is the step that takes a float32 lane through a spline, in place.
type Curve struct {
	Lane   Lane
	Spline *Spline
}

// Apply implements [Step].
func (c Curve) Apply(lanes [][]byte, _ *Counts) {
	lane := sample.View[float32](lanes[c.Lane])
	for i, x := range lane {
		lane[i] = c.Spline.At(x)
	}
}
