package plan

import (
	"github.com/imgconv/imgconv/internal/colour"
	"github.com/imgconv/imgconv/internal/picture"
	"github.com/imgconv/imgconv/internal/sample"
)

// Settings are the user's words about the numbers. Zero means "not said".
type Settings struct {
	Type               sample.Type
	Bits               int
	Values             Values
	Range              *Range
	Nodata, Fill       *float64
	Channels           []string // NAME, NEW=NAME or NEW=NUMBER
	Truncate           bool
	OverflowToInfinity bool
	KeepAlpha          bool
	// SparesData leaves an EXR's depth and Cryptomatte channels float in an EXR.
	SparesData bool
	// Restore undoes the recorded conversion, toward a format that has no record.
	Restore bool
	// AsSource reads what is restored as the source itself would be read by default.
	AsSource bool
	From, To *colour.Space
	Fit      *int // the power of two that halves are scaled by
	// These two treat nodata alike whatever the type: as a value, or as missing.
	CarriesNodata, FillsNodata bool
	looks                      bool // at values, among which nodata is NaN
	Attributes                 []picture.Attribute
}

// remaps reports whether the user gives a mapping, which is of the numbers that the
// file holds and so takes the place of the record's.
func (s *Settings) remaps() bool { return s.Range != nil || s.Values != "" || s.Bits != 0 }

// Values says how integers are read.
type Values string

// The readings. By default unsigned samples are 0..1, and signed ones themselves.
const (
	Keep Values = "keep"
	Unit Values = "unit"
)

// A Range is the numbers that stand for 0 and 1.
type Range struct {
	Lo, Hi float64
	Auto   bool // they come from the data
}
