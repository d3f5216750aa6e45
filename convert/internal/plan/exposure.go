package plan

import (
	"fmt"
	"math"

	"github.com/imgconv/imgconv/internal/colour"
	"github.com/imgconv/imgconv/internal/kernel"
	"github.com/imgconv/imgconv/internal/picture"
)

// gainOf returns 2^stops. It is rounded to float32, so that no processor's last bit shows.
func gainOf(stops float64) float64 { return float64(float32(math.Exp2(stops))) }

// planExposure applies --exposure: it marks the routes, and finds the space to undo the curve of.
func (p *planner) planExposure() error {
	colours := p.routes.allColours()
	if p.settings.Exposure == 0 {
		return nil
	} else if len(colours) == 0 {
		return fmt.Errorf("%w: --exposure scales grey or RGB, and the channels are %q", picture.ErrUnsupported, p.routes.names())
	}
	if err := p.findFromSpace(); err != nil {
		return err
	}
	switch {
	case p.fromSpace == nil && !colours[0].origin.Float():
		return usage("--exposure works in linear light, and the file does not say what colour space it is in: give --from")
	case p.fromSpace == nil:
		p.fromSpace = colour.Named("linear")
	case p.fromSpace.Model != colour.RGB:
		return usage(fmt.Sprintf("--exposure scales RGB, and the picture is in %s: convert it first", p.fromSpace.Name))
	}
	for _, r := range colours {
		r.viaFloat = true
	}
	return nil
}

// changeColour emits the steps of --exposure and --to. It may move the colour to other lanes.
func (p *planner) changeColour(lanes []kernel.Lane) {
	from, to := p.fromSpace, p.outputSpace()
	if p.settings.Exposure != 0 {
		p.emit(colour.Steps(from, from.Linear(), lanes)...)
		for i, lane := range lanes {
			lanes[i] = p.rescale(lane, kernel.Affine{Mul: gainOf(p.settings.Exposure), Div: 1})
		}
		from = from.Linear()
	}
	p.emit(colour.Steps(from, to, lanes)...)
}

// outputSpace is nil unless the colour is changed.
func (p *planner) outputSpace() *colour.Space {
	if p.toSpace != nil {
		return p.toSpace
	}
	return p.fromSpace
}
