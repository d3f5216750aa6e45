package colour

import (
	"slices"

	"github.com/imgconv/imgconv/internal/kernel"
)

// A perceptual model, CIELAB or Oklab, is computed from XYZ by a matrix, cube roots,
// and a second matrix.
type perceptual struct {
	white            XY
	toCones, toModel matrix
	offset           vector
	toe              bool
}

var perceptuals = map[Model]perceptual{
	Lab: {
		d50, diagonal(d50.xyz()).inverse(),
		matrix{{0, 116, 0}, {500, -500, 0}, {0, 200, -200}}, vector{-16, 0, 0}, true,
	},
	// Oklab's matrix is taken from its definition for linear sRGB, which keeps white
	// neutral to the last digit.
	Oklab: {
		d65, matrix{
			{0.4122214708, 0.5363325363, 0.0514459929},
			{0.2119034982, 0.6806995451, 0.1073969566},
			{0.0883024619, 0.2817188376, 0.6299787005},
		}.times(rec709FromXYZ()),
		matrix{
			{0.2104542553, 0.7936177850, -0.0040720468},
			{1.9779984951, -2.4285922050, 0.4505937099},
			{0.0259040371, 0.7827717662, -0.8086757660},
		}, vector{}, false,
	},
}

func rec709FromXYZ() matrix {
	m, _ := rec709.toXYZ()
	return m.inverse()
}

// Steps returns the kernel steps that convert float32 lanes in place. There are three
// lanes, or one of grey if both spaces allow it, or up to four if only the curve changes.
// If both spaces are RGB, either both or neither must have primaries.
func Steps(from, to *Space, lanes []kernel.Lane) []kernel.Step {
	mixes := len(lanes) == 3 && (from.Model != to.Model || from.Primaries != nil && *from.Primaries != *to.Primaries)
	if !mixes && from.Model == to.Model && from.Curves == to.Curves {
		return nil
	}
	if !mixes {
		return append(from.linearise(lanes), to.encode(lanes)...)
	}
	in, inWhite := from.linearToXYZ()
	out, outWhite := to.linearToXYZ()
	mix := matrixStep(out.inverse().times(adaptation(inWhite, outWhite)).times(in), vector{}, lanes)
	return slices.Concat(from.linearise(lanes), []kernel.Step{mix}, to.encode(lanes))
}

// linearToXYZ returns the matrix that takes the output of linearise to XYZ, and the
// white point of that XYZ.
func (s *Space) linearToXYZ() (m matrix, white vector) {
	if p, ok := perceptuals[s.Model]; ok {
		return p.toCones.inverse(), p.white.xyz()
	}
	m, white = s.Primaries.toXYZ()
	if slices.Contains(adaptedByCAT02, s.Primaries) {
		return adaptationIn(cat02, white, acesWhite.xyz()).times(m), acesWhite.xyz()
	}
	return m, white
}

func (s *Space) linearise(lanes []kernel.Lane) []kernel.Step {
	p, ok := perceptuals[s.Model]
	if !ok {
		return s.curveSteps(lanes, false)
	}
	back := p.toModel.inverse()
	steps := []kernel.Step{matrixStep(back, back.apply(vector{-p.offset[0], -p.offset[1], -p.offset[2]}), lanes)}
	for _, lane := range lanes {
		steps = append(steps, kernel.Cube{Lane: lane, Toe: p.toe})
	}
	return steps
}

func (s *Space) encode(lanes []kernel.Lane) (steps []kernel.Step) {
	p, ok := perceptuals[s.Model]
	if !ok {
		return s.curveSteps(lanes, true)
	}
	for _, lane := range lanes {
		steps = append(steps, kernel.Cbrt{Dst: lane, Src: lane, Toe: p.toe})
	}
	return append(steps, matrixStep(p.toModel, p.offset, lanes))
}

func (s *Space) curveSteps(lanes []kernel.Lane, encodes bool) (steps []kernel.Step) {
	curves := s.Curves[:]
	if len(lanes) > len(curves) { // a split mosaic has two greens
		curves = []Curve{curves[0], curves[1], curves[1], curves[2]}
	}
	for i, lane := range lanes {
		if curves[i] != linear {
			steps = append(steps, kernel.Curve{Lane: lane, Spline: curves[i].Spline(encodes)})
		}
	}
	return steps
}

func matrixStep(m matrix, offset vector, lanes []kernel.Lane) kernel.Step {
	step := kernel.Matrix{Lanes: [3]kernel.Lane(lanes)}
	for i, row := range m {
		step.Rows[i] = [4]float32{float32(row[0]), float32(row[1]), float32(row[2]), float32(offset[i])}
	}
	return step
}
