// Package kernel defines imgconv's arithmetic. A [Program] says what to do to
// lanes of samples; the Apply methods here say, in plain Go, exactly which bits
// and counts result; and a [Backend] gets the same ones faster.
//
// Backends never see a picture's layout. The pipeline hands them lanes: dense
// little-endian arrays of one type, all with the same number of samples.
package kernel

import "github.com/imgconv/imgconv/internal/sample"

// Lane is an index into [Program.Lanes].
type Lane int

// A Program is a list of steps over lanes. Its first Inputs lanes are only
// read, the next Outputs are its results, and the rest are scratch.
type Program struct {
	Lanes           []sample.Type
	Inputs, Outputs int
	Steps           []Step
}

// A Step treats each position in its lanes independently of the others.
type Step interface {
	// Apply is the step's definition, over whole lanes.
	Apply(lanes [][]byte, counts *Counts)
}

// Single is the program that does nothing but m.
func Single(m Map) *Program {
	return &Program{
		Lanes:  []sample.Type{m.From, m.To},
		Inputs: 1, Outputs: 1,
		Steps: []Step{Convert{Dst: 1, Src: 0, Map: m}},
	}
}

// An Event is something that happened to a sample, which a user may want to know.
type Event uint8

// The GPU kernels repeat these numbers.
const (
	Overflowed Event = iota // finite, but beyond a float type's range
	Clamped                 // beyond the range of an integer or unit16 output
	Inexact                 // a kept integer that a float type changed
	AboveScale              // stored above [Map.Ceiling]
	Missing                 // stored as nodata
	NotANumber              // NaN, toward a type that has none
	Erased                  // colour multiplied by zero alpha
	NumEvents
)

// Counts says how many samples met each event.
type Counts [NumEvents]uint64

// Add adds other to c.
func (c *Counts) Add(other *Counts) {
	for event, n := range other {
		c[event] += n
	}
}
