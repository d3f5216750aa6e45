package plan

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/imgconv/imgconv/internal/kernel"
	"github.com/imgconv/imgconv/internal/picture"
	"github.com/imgconv/imgconv/internal/sample"
)

// chooseChannels makes a route for each channel of the source, and then picks.
func (p *planner) chooseChannels() error {
	for i, c := range p.source.Channels {
		r := &route{Input: Input{Channel: i}, name: c.Name, from: c.Type, undo: kernel.Identity, id: c.ID, calibration: c.Calibration}
		if r.setOrigin(c.Type, p.source.Bits, p.source.White); p.Bits != 0 && c.Type.Unsigned() && !c.ID {
			r.setOrigin(c.Type, p.Bits, 0)
		}
		p.routes = append(p.routes, r)
	}
	p.recall()
	if lab := p.findAll(picture.Lab); lab != nil && lab[0].origin.Unsigned() && lab[1].origin.Signed() {
		for _, r := range lab {
			r.labIn = true
		}
	}
	if p.Channels == nil {
		return nil
	}
	var picked []*route
	for i, word := range p.Channels {
		r, err := p.pick(word)
		if err != nil {
			return err
		}
		if slices.ContainsFunc(picked, func(other *route) bool { return other.name == r.name }) {
			r.name = fmt.Sprintf("channel%d", i)
			if strings.Contains(word, "=") || slices.ContainsFunc(picked, func(other *route) bool { return other.name == r.name }) {
				return usage(fmt.Sprintf("--channels has two channels of one name, at %q", word))
			}
		}
		picked = append(picked, r)
	}
	p.routes = picked
	return picture.CheckSize(int64(p.source.Width), int64(p.source.Height), int64(len(picked)), int64(sample.F32.Size()))
}

// pick makes the route for one word of --channels.
func (p *planner) pick(word string) (*route, error) {
	name, old, renames := strings.Cut(word, "=")
	if !renames || p.find(word) != nil {
		name, old, renames = word, word, false
	}
	if r := p.find(old); r != nil && name != "" {
		picked := *r
		picked.name = name
		return &picked, nil
	}
	if constant, err := strconv.ParseFloat(old, 32); err == nil && renames && name != "" {
		return p.constant(name, float32(constant)), nil
	}
	return nil, usage(fmt.Sprintf("--channels has %q, but takes NAME, NEW=NAME or NEW=NUMBER, and the input's names are %q", word, p.source.Names()))
}

// constant makes a route that gives a value the type of the source's samples.
func (p *planner) constant(name string, value float32) *route {
	like := p.routes[0]
	r := &route{Input: Input{-1, value}, name: name, from: sample.F32, origin: like.origin, depth: like.depth, white: like.white, undo: kernel.Identity}
	if like.id { // names have no scale to share
		r.setOrigin(sample.F32, 0, 0)
	}
	r.undo.Mul = r.one(p.Values)
	return r
}

// one is the origin's number whose value is 1.
func (r *route) one(values Values) float64 {
	switch {
	case isFraction(r.origin) && (values != Keep || r.isAlpha()):
		return r.white
	case r.origin.Signed() && values == Unit && !r.isAlpha():
		return sample.FullScale(r.depth - 1)
	}
	return 1
}
