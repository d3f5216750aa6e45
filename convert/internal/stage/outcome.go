package stage

import (
	"bytes"
	"math"

	"github.com/imgconv/imgconv/internal/kernel"
	"github.com/imgconv/imgconv/internal/picture"
	"github.com/imgconv/imgconv/internal/sample"
)

// A PictureChannel is a channel that makes the picture, before and after a program.
// Nodata and Fill are the numbers that count as black there, besides 0.
type PictureChannel struct {
	Input, Output int
	From, To      sample.Type
	Nodata, Fill  float64
}

// An Outcome is what samples met on their way through the stages.
type Outcome struct {
	Counts kernel.Counts
	// inputLit and outputLit are set once a sample that is not black has been seen there.
	inputLit, outputLit bool
}

// Add adds the outcome of more samples.
func (o *Outcome) Add(other Outcome) {
	o.Counts.Add(&other.Counts)
	o.inputLit, o.outputLit = o.inputLit || other.inputLit, o.outputLit || other.outputLit
}

// TurnedBlack reports whether a picture that was not black came out all black.
func (o *Outcome) TurnedBlack() bool { return o.inputLit && !o.outputLit }

// watch stops looking at the first output sample that is not black, so it costs
// most pictures nothing.
func (o *Outcome) watch(channels []PictureChannel, dst, src *picture.Band) {
	for i := 0; i < len(channels) && !o.outputLit; i++ {
		c := &channels[i]
		o.outputLit = isLit(dst, c.Output, c.To, c.Fill)
		o.inputLit = o.inputLit || isLit(src, c.Input, c.From, c.Nodata)
	}
}

// isLit reports whether a channel has a sample that is neither 0, NaN nor nodata.
func isLit(band *picture.Band, channel int, t sample.Type, nodata float64) bool {
	plane := band.Planes[channel]
	for y := range band.Rows {
		row := band.At(channel, 0, y)[:(band.Width-1)*plane.Step+plane.Size]
		if row[0] == 0 && bytes.Equal(row[1:], row[:len(row)-1]) { // all zeros, told at the speed of memory
			continue
		}
		for at := 0; at < len(row); at += plane.Step {
			if x := t.Load(row[at:]); x != 0 && x != nodata && !math.IsNaN(x) {
				return true
			}
		}
	}
	return false
}
