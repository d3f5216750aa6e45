package plan

import (
	"github.com/imgconv/imgconv/internal/picture"
	"github.com/imgconv/imgconv/internal/sample"
)

// Look plans a look at a picture: it gives F32 channels, or F64 if those would
// lose something, as a format with those traits would hold them.
func Look(source Source, traits picture.Traits, settings Settings) (*Plan, error) {
	traits &= picture.Premultiplies | picture.Records
	settings.Fit, settings.Attributes, settings.looks = nil, nil, true
	return Make(source, &picture.Format{Name: "memory", Types: []sample.Type{sample.F32, sample.F64}, Traits: traits}, settings)
}

// Stored plans a look at the numbers that a range would apply to, with NaN for nodata.
func Stored(source Source, settings Settings) (*Plan, error) {
	return Look(source, 0, Settings{Values: Keep, Nodata: settings.Nodata, FillsNodata: true, Channels: settings.Channels})
}

// Code describes how a channel of the output comes from integers: their depth, and
// the function that takes a value back to one. The depth is 0 if it does not.
func (p *Plan) Code(channel int) (depth int, signed bool, number func(value float64) float64) {
	r := p.routes[channel]
	if !r.origin.Integer() || r.coloured || r.Channel < 0 {
		return 0, false, nil
	}
	back := r.value.Then(r.store).Inverse()
	return r.depth, r.origin.Signed(), func(value float64) float64 { return (float64(value*back.Mul) + back.Add) / back.Div }
}
