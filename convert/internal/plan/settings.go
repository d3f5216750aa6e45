package plan

import (
	"github.com/imgconv/imgconv/internal/colour"
	"github.com/imgconv/imgconv/internal/picture"
	"github.com/imgconv/imgconv/internal/sample"
)

// Settings are the options that bear on a plan. A zero field is an option left out.
type Settings struct {
	Channels []string // NAME, NEW=NAME or NEW=NUMBER
	Type     sample.Type
	Bits     int
	Values   Values
	// Range is the input's numbers that become 0 and 1 in an unsigned or unit16
	// output, and in any other the numbers that 0 and 1 become.
	Range *Range
	// InputRange is the input's numbers that become 0 and 1, whatever the output.
	InputRange         *Range
	Nodata, Fill       *float64
	Truncate           bool
	OverflowToInfinity bool
	Fit                *int // the power of two that halves are scaled by
	From, To           *colour.Space
	Alpha              Alpha
	Attributes         []picture.Attribute
	// KeepsPassTypes leaves the depth, position and ID passes of an EXR as they are in an EXR.
	KeepsPassTypes bool
	// Restore undoes the recorded conversion, for an output format that has no record.
	Restore bool
}

// remaps reports whether the user gives a mapping. It applies to the numbers that
// the file holds, and so takes the place of the record's.
func (s *Settings) remaps() bool { return s.ranged() || s.Values != "" || s.Bits != 0 }

func (s *Settings) ranged() bool { return s.Range != nil || s.InputRange != nil }

// Values says how integers are read. By default unsigned ones stand for 0..1, and
// signed ones for themselves.
type Values string

// The values of --values.
const (
	Keep Values = "keep"
	Unit Values = "unit"
)

// Alpha says what to do about alpha. By default colour is made what the output
// format expects.
type Alpha string

// The values of --alpha, besides "multiply", which is the default.
const (
	KeepAlpha     Alpha = "keep"
	StraightAlpha Alpha = "straight"
	NoAlpha       Alpha = "none"
)
