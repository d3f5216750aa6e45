package cpu

import (
	"github.com/imgconv/imgconv/internal/cpu/abi"
	"github.com/imgconv/imgconv/internal/kernel"
)

// A call is a routine bound to its lanes and operands.
type call struct {
	code         routine
	operands     *float32
	lanes        []argument // dst, src and perhaps a third
	writesSrc    bool
	eventsOfZero kernel.Counts // the events of a zero sample
}

type argument struct {
	lane kernel.Lane
	size int // of a sample
}

func (c *call) run(w *workspace, counts *kernel.Counts) {
	whole := w.samples &^ (abi.SampleMultiple - 1)
	if whole > 0 {
		var starts [len(w.tail)]*byte
		for i, a := range c.lanes {
			starts[i] = &w.lanes[a.lane][0]
		}
		c.code(starts[0], starts[1], starts[2], whole, c.operands, &counts[0])
	}
	if whole < w.samples {
		c.runTail(w, whole, counts)
	}
}

// finish pads the last samples with zeros, whose events it then takes back.
func (c *call) runTail(w *workspace, done int, counts *kernel.Counts) {
	for i, a := range c.lanes {
		padded := w.tail[i][:abi.SampleMultiple*a.size]
		clear(padded[copy(padded, w.lanes[a.lane][done*a.size:]):])
	}
	c.code(&w.tail[0][0], &w.tail[1][0], &w.tail[2][0], abi.SampleMultiple, c.operands, &counts[0])
	for i, a := range c.lanes {
		if isSrc := i == 1; !isSrc || c.writesSrc {
			copy(w.lanes[a.lane][done*a.size:], w.tail[i][:])
		}
	}
	for event, n := range &c.eventsOfZero {
		counts[event] -= n * uint64(done+abi.SampleMultiple-w.samples)
	}
}
