package kernel

import (
	"github.com/imgconv/imgconv/internal/sample"
)

// An Input says what one of a program's input lanes holds.
type Input struct {
	Channel  int     // of the picture, or -1
	Constant float32 // if there is no channel
}

// A PictureChannel is a channel that makes the picture, before and after a program.
// Nodata and Fill are the numbers that count as black there, besides 0.
type PictureChannel struct {
	Input, Output int
	From, To      sample.Type
	Nodata, Fill  float64
}

// An Outcome is what samples met on their way through programs.
type Outcome struct {
	Counts Counts
	// InputLit and OutputLit are set once a sample that is not black has been seen there.
	InputLit, OutputLit bool
}

// Add adds the outcome of more samples.
func (o *Outcome) Add(other Outcome) {
	o.Counts.Add(&other.Counts)
	o.InputLit, o.OutputLit = o.InputLit || other.InputLit, o.OutputLit || other.OutputLit
}

// TurnedBlack reports whether a picture that was not black came out all black.
func (o *Outcome) TurnedBlack() bool { return o.InputLit && !o.OutputLit }
