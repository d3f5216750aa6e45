package pipeline

import (
	"bytes"
	"math"
	"sync/atomic"

	"github.com/imgconv/imgconv/convert/internal/plan"
	"github.com/imgconv/imgconv/internal/picture"
	"github.com/imgconv/imgconv/internal/sample"
)

// A BlackWatch notices a picture that comes out all black though it was not. It
// stops looking at the first sample that is not black, so it costs most pictures nothing.
type BlackWatch struct {
	outputLit, inputLit atomic.Bool
}

// TurnedBlack reports whether that happened to the rows seen so far.
func (w *BlackWatch) TurnedBlack() bool { return w.inputLit.Load() && !w.outputLit.Load() }

func (w *BlackWatch) see(channels []plan.PictureChannel, dst, src *picture.Band) {
	for i := 0; i < len(channels) && !w.outputLit.Load(); i++ {
		c := &channels[i]
		if isLit(dst, c.Output, c.To, c.Fill) {
			w.outputLit.Store(true)
		} else if !w.inputLit.Load() && isLit(src, c.Input, c.From, c.Nodata) {
			w.inputLit.Store(true)
		}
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
