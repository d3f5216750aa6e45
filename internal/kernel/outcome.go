package kernel

import "github.com/imgconv/imgconv/internal/sample"

// An Input says what one of a program's input lanes holds.
type Input struct {
	Channel  int     // of the picture, or -1
	Constant float32 // if there is no channel
}

// A PictureChannel is a channel that is watched, before and after a program, to tell
// whether the picture turned black.
type PictureChannel struct {
	// Input is its index among the input's channels. Output is that among the output's, and
	// also the index of the input lane that feeds it.
	Input, Output int
	From, To      sample.Type
	// Besides 0, Nodata counts as black in the input, and Fill in the output.
	Nodata, Fill float64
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
