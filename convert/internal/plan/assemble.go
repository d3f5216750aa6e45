package plan

import (
	"math"
	"slices"

	"github.com/imgconv/imgconv/internal/colour"
	"github.com/imgconv/imgconv/internal/kernel"
	"github.com/imgconv/imgconv/internal/picture"
	"github.com/imgconv/imgconv/internal/sample"
)

// assemble turns the routes into a program. Route i reads lane i and writes
// lane len(routes)+i.
func (p *planner) assemble() {
	n := len(p.routes)
	p.Program = &kernel.Program{Lanes: make([]sample.Type, 2*n), Inputs: n, Outputs: n}
	for i, r := range p.routes {
		p.Inputs = append(p.Inputs, r.Input)
		p.Program.Lanes[i], p.Program.Lanes[n+i] = r.from, r.to
	}
	for i, r := range p.routes {
		if !r.coloured {
			p.emit(kernel.Convert{Dst: kernel.Lane(n + i), Src: kernel.Lane(i), Map: r.whole})
		}
	}
	if colours := p.colourRoutes(); len(colours) > 0 && colours[0].coloured {
		p.assembleColour(colours)
	}
	if p.isUniform() {
		p.Uniform = kernel.Single(p.routes[0].whole)
	}
}

func (p *planner) assembleColour(routes []*route) {
	var lanes []kernel.Lane
	for _, r := range routes {
		lanes = append(lanes, p.load(r))
	}
	var alpha kernel.Lane
	around := p.curvesPremultiplied()
	if p.divide || p.multiply || around {
		alpha = p.load(p.find(picture.AlphaName))
	}
	for _, lane := range lanes {
		if p.divide || around {
			p.emit(kernel.Unpremultiply{Colour: lane, Alpha: alpha})
		}
	}
	if p.To != nil {
		p.emit(colour.Steps(p.fromSpace, p.toSpace, lanes)...)
	}
	for i, lane := range lanes {
		if p.multiply || around && !p.divide {
			p.emit(kernel.Premultiply{Colour: lane, Alpha: alpha, SparesClear: around})
		}
		p.emit(kernel.Convert{Dst: kernel.Lane(len(p.routes) + slices.Index(p.routes, routes[i])), Src: lane, Map: routes[i].storing()})
	}
}

func (p *planner) emit(steps ...kernel.Step) { p.Program.Steps = append(p.Program.Steps, steps...) }

// load leaves the values of a route in a new float32 lane.
func (p *planner) load(r *route) kernel.Lane {
	lane := kernel.Lane(len(p.Program.Lanes))
	p.Program.Lanes = append(p.Program.Lanes, sample.F32)
	m := kernel.Map{From: r.from, To: sample.F32, Scale: r.undo.Then(r.value), Ceiling: r.whole.Ceiling, Symmetric: r.whole.Symmetric}
	if r.whole.HasNodata {
		m.HasNodata, m.Nodata, m.Fill = true, r.whole.Nodata, math.NaN()
	}
	p.emit(kernel.Convert{Dst: lane, Src: kernel.Lane(slices.Index(p.routes, r)), Map: m})
	return lane
}

// storing is the map from a loaded lane to the output.
func (r *route) storing() kernel.Map {
	w := r.whole
	return kernel.Map{
		From: sample.F32, To: r.to, Scale: r.store, Fill: w.Fill, Reserve: w.Reserve,
		Max: w.Max, Truncate: w.Truncate, OverflowToInfinity: w.OverflowToInfinity,
		// Nodata is NaN by now, which only a float output would leave as it is.
		HasNodata: w.HasNodata && r.to.Float() && !math.IsNaN(w.Fill), Nodata: math.NaN(),
	}
}

func (p *planner) isUniform() bool {
	for i, r := range p.routes {
		if r.coloured || r.Channel != i || !r.whole.Equal(&p.routes[0].whole) {
			return false
		}
	}
	return len(p.routes) == len(p.source.Channels)
}
