package plan

import (
	"math"
	"slices"

	"github.com/imgconv/imgconv/internal/kernel"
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
	var colours []kernel.Lane
	var stores []kernel.Step
	for i, r := range p.routes {
		if !r.coloured {
			p.emit(kernel.Convert{Dst: kernel.Lane(n + i), Src: kernel.Lane(i), Map: r.whole})
			continue
		}
		lane := p.load(i)
		colours = append(colours, lane)
		stores = append(stores, kernel.Convert{Dst: kernel.Lane(n + i), Src: lane, Map: r.storing()})
	}
	if p.multiply || p.divide {
		alpha := p.load(slices.IndexFunc(p.routes, (*route).isAlpha))
		for _, colour := range colours {
			if p.multiply {
				p.emit(kernel.Premultiply{Colour: colour, Alpha: alpha})
			} else {
				p.emit(kernel.Unpremultiply{Colour: colour, Alpha: alpha})
			}
		}
	}
	p.Program.Steps = append(p.Program.Steps, stores...)
	if p.isUniform() {
		p.Uniform = kernel.Single(p.routes[0].whole)
	}
}

func (p *planner) emit(step kernel.Step) { p.Program.Steps = append(p.Program.Steps, step) }

// load leaves the values of route i in a new float32 lane.
func (p *planner) load(i int) kernel.Lane {
	r := p.routes[i]
	lane := kernel.Lane(len(p.Program.Lanes))
	p.Program.Lanes = append(p.Program.Lanes, sample.F32)
	m := kernel.Map{From: r.from, To: sample.F32, Scale: r.undo.Then(r.value), Ceiling: r.whole.Ceiling, Symmetric: r.whole.Symmetric}
	if r.whole.HasNodata {
		m.HasNodata, m.Nodata, m.Fill = true, r.whole.Nodata, math.NaN()
	}
	p.emit(kernel.Convert{Dst: lane, Src: kernel.Lane(i), Map: m})
	return lane
}

// storing is the map from a loaded lane to the output.
func (r *route) storing() kernel.Map {
	w := r.whole
	return kernel.Map{
		From: sample.F32, To: r.to, Scale: r.store, Fill: w.Fill, Reserve: w.Reserve,
		Max: w.Max, Truncate: w.Truncate, OverflowToInfinity: w.OverflowToInfinity,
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
