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

// SampleBytes is the size of one sample of every lane together.
func (p *Program) SampleBytes() (size int) {
	for _, t := range p.Lanes {
		size += t.Size()
	}
	return size
}

// A Step is one operation of a program. It is pointwise: each result depends only on
// the samples at the same position in its lanes.
type Step interface {
	// Apply runs the step on whole lanes in plain Go, and so defines its results.
	Apply(lanes [][]byte, counts *Counts)
}

// Single returns the program whose only step converts one lane by m.
func Single(m Map) *Program {
	return &Program{
		Lanes:  []sample.Type{m.From, m.To},
		Inputs: 1, Outputs: 1,
		Steps: []Step{Convert{Dst: 1, Src: 0, Map: m}},
	}
}

// FromUint16 is the program that takes 16-bit unsigned samples to their values from 0 to 1.
func FromUint16(to sample.Type) *Program {
	const white = 1<<16 - 1
	return Single(Map{From: sample.U16, To: to, Scale: Over(white), Ceiling: white})
}

// An Event is something that happened to a sample, which a user may want to know.
type Event uint8

// These are the events. NumEvents is their number.
const (
	Overflowed Event = iota // A finite value was beyond a float output's range.
	Clamped                 // A value was beyond the range of an integer or unit16 output.
	Inexact                 // A float output changed the value, under [Map.CountInexact].
	AboveScale              // The input was above [Map.Ceiling].
	Missing                 // The input was nodata.
	NotANumber              // The value was NaN, and the output type has none.
	Erased                  // A colour other than zero was multiplied by zero alpha.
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
