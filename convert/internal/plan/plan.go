// Package plan decides what a conversion means. From a source's header, the
// output format and the user's settings it works out the output's header and the
// program that computes it. It touches no file and no sample.
package plan

import (
	"cmp"
	"errors"
	"slices"

	"github.com/imgconv/imgconv/convert/internal/record"
	"github.com/imgconv/imgconv/internal/colour"
	"github.com/imgconv/imgconv/internal/kernel"
	"github.com/imgconv/imgconv/internal/picture"
	"github.com/imgconv/imgconv/internal/sample"
)

// A Plan is a conversion, ready to run.
type Plan struct {
	Header picture.Header // of the output
	// Program has an input and an output lane for each channel of Header.
	Program *kernel.Program
	Inputs  []Input
	// Uniform is set if every channel is converted alike and stays in its place.
	// It is the program for any run of samples, whatever their channels.
	Uniform *kernel.Program
	// Notes tell what was done that the user did not ask for in so many words.
	Notes []string

	losses         []string
	nodataRestored bool
	routes         []*route
}

// An Input says what a lane holds.
type Input struct {
	Channel  int     // of the source, or -1
	Constant float32 // if there is no channel
}

// A route takes one channel from the source to the output, in three moves:
//
//	lane --undo--> origin's number --value--> value --store--> output's number
type route struct {
	Input
	name     string
	from, to sample.Type
	// origin is the type whose rules apply, and depth the bits that it uses. They
	// are those of the lane unless that holds a constant, or is being restored.
	origin             sample.Type
	depth              int
	white              float64 // the number that stands for 1, if origin is unsigned or unit16
	undo, value, store kernel.Affine
	// labIn and labOut are set where numbers have TIFF's integer coding of CIELAB.
	labIn, labOut bool

	id          bool // its numbers are names
	calibration picture.Calibration
	past        *record.Channel

	// whole is the map that makes all three moves.
	whole kernel.Map
	// coloured routes leave their value in a float32 lane, for steps that mix channels.
	coloured bool
	// recoloured ones change their space there.
	recoloured bool
}

func (r *route) setOrigin(t sample.Type, bits int, white float64) {
	r.origin, r.depth = t, t.Bits()
	if bits != 0 && t.Integer() {
		r.depth = bits
	}
	if r.white = cmp.Or(white, sample.FullScale(cmp.Or(bits, t.Bits()))); t == sample.Unit16 {
		r.white = sample.UnitOne
	}
}

func (r *route) isAlpha() bool { return r.name == picture.AlphaName }

// isData reports whether the route is subject to a range and to nodata.
func (r *route) isData() bool { return !r.isAlpha() && !r.id && r.Channel >= 0 }

type planner struct {
	Plan
	Settings
	source       picture.Header
	sourceFormat string
	record       *record.Record
	format       *picture.Format
	// keepsNumbers is set if the type was chosen to hold the stored integers.
	keepsNumbers bool
	// carriedIn is set if the source's nodata is a value that its record only carries along.
	carriedIn bool
	// restores is set if the routes start from the record's source.
	restores bool
	// Colour is divided by alpha, changes its space, and is multiplied by alpha.
	divide, multiply   bool
	fromSpace, toSpace *colour.Space
}

// Make plans the conversion of a page.
func Make(source Source, format *picture.Format, settings Settings) (*Plan, error) {
	p := &planner{Settings: settings, source: *source.Header, sourceFormat: source.Format, record: source.Record, format: format}
	p.Header = picture.Header{Width: source.Width, Height: source.Height, Metadata: source.Metadata}
	if p.Nodata != nil {
		p.source.Nodata = p.Nodata
	}
	for _, stage := range []func() error{p.chooseChannels, p.chooseColour, p.chooseTypes, p.chooseScales, p.noteFit, p.chooseNodata} {
		if err := stage(); err != nil {
			return nil, err
		}
	}
	p.chooseAlpha()
	p.describeOutput()
	p.noteRestored()
	p.assemble()
	return &p.Plan, p.remember()
}

// find returns the route to the named channel, or nil.
func (p *Plan) find(name string) *route {
	if i := slices.IndexFunc(p.routes, func(r *route) bool { return r.name == name }); i >= 0 {
		return p.routes[i]
	}
	return nil
}

// findAll returns the routes to all of the named channels, or nil.
func (p *Plan) findAll(names []string) []*route {
	routes := make([]*route, len(names))
	for i, name := range names {
		if routes[i] = p.find(name); routes[i] == nil {
			return nil
		}
	}
	return routes
}

// main is the route that messages speak of.
func (p *Plan) main() *route { return p.routes[max(0, slices.IndexFunc(p.routes, (*route).isData))] }

func usage(reason string) error { return picture.Usage(errors.New(reason)) }
