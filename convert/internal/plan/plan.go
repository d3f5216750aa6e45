// Package plan decides what a conversion means. From a source's header, the
// output format and the user's settings it works out the output's header and the
// program that computes it. It touches no file and no sample.
package plan

import (
	"errors"

	"github.com/imgconv/imgconv/internal/kernel"
	"github.com/imgconv/imgconv/internal/picture"
	"github.com/imgconv/imgconv/internal/sample"
)

// Settings are the user's words about the numbers. Zero means "not said".
type Settings struct {
	Type               sample.Type
	Bits               int
	Values             Values
	Truncate           bool
	OverflowToInfinity bool
	KeepAlpha          bool
}

// Values says how integers are read.
type Values string

// The readings. By default unsigned samples are 0..1, and signed ones themselves.
const (
	Keep Values = "keep"
	Unit Values = "unit"
)

// A Plan is a conversion, ready to run.
type Plan struct {
	Header picture.Header // of the output
	// Program has an output lane for each channel of Header.
	Program *kernel.Program
	// Sources gives the source channel that each input lane reads.
	Sources []int
	// Uniform is set if every channel is converted alike and stays in its place.
	// It is the program for any run of samples, whatever their channels.
	Uniform *kernel.Program
	// Notes tell what was done that the user did not ask for in so many words.
	Notes []string

	losses []string
	routes []route
}

// A route takes one channel from the source to the output.
type route struct {
	name     string
	source   int
	from, to sample.Type
	// value takes a stored number to the sample's value, and store takes that to
	// the output's number.
	value, store kernel.Affine
	// whole is the map that does both.
	whole kernel.Map
	// coloured routes leave their value in a float32 lane, for steps that mix channels.
	coloured bool
}

func (r *route) isAlpha() bool { return r.name == picture.AlphaName }

type planner struct {
	Plan
	Settings
	source *picture.Header
	format *picture.Format
	// keepsNumbers is set if the type was chosen to hold the stored integers.
	keepsNumbers bool
	multiply     bool
}

// Make plans the conversion of a page.
func Make(source *picture.Header, format *picture.Format, settings Settings) (*Plan, error) {
	p := &planner{Settings: settings, source: source, format: format}
	p.Header = picture.Header{Width: source.Width, Height: source.Height, Metadata: source.Metadata}
	for _, stage := range []func() error{p.chooseChannels, p.chooseTypes, p.chooseScales, p.chooseNodata, p.chooseAlpha} {
		if err := stage(); err != nil {
			return nil, err
		}
	}
	for _, r := range p.routes {
		p.Header.Channels = append(p.Header.Channels, picture.Channel{Name: r.name, Type: r.to})
	}
	p.assemble()
	return &p.Plan, nil
}

func (p *planner) chooseChannels() error {
	for i, c := range p.source.Channels {
		p.routes = append(p.routes, route{name: c.Name, source: i, from: c.Type})
	}
	return nil
}

// measured reports whether the numbers are heights or the like, rather than light.
func (p *planner) measured(r *route) bool {
	return r.from.Signed() || r.from.Float() && (p.source.Nodata != nil || p.source.Geo != nil)
}

func usage(reason string) error { return picture.Usage(errors.New(reason)) }
