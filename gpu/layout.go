package gpu

import (
	"github.com/imgconv/imgconv/gpu/internal/kernels"
	"github.com/imgconv/imgconv/internal/kernel"
)

// Lanes are padded to a multiple of laneAlign samples, which starts each on a
// whole memory transaction and lets its last thread move whole vectors.
const laneAlign = 64

// A layout places a piece of a program's lanes in a slot, in this order:
//
//	inputs, counters, outputs, scratch
//
// One staged upload thus brings the inputs and zeroes the counters, and one download
// fetches the counters and the outputs.
type layout struct {
	samples     int
	lanes       []int // where each starts
	counters    int
	uploadEnd   int
	downloadEnd int
}

func newLayout(program *kernel.Program, samples int) layout {
	padded := (samples + laneAlign - 1) / laneAlign * laneAlign
	l := layout{samples: samples, lanes: make([]int, len(program.Lanes))}
	end := 0
	place := func(first, last int) int {
		for lane := first; lane < last; lane++ {
			l.lanes[lane] = end
			end += padded * program.Lanes[lane].Size()
		}
		return end
	}
	scratch := program.Inputs + program.Outputs
	l.counters = place(0, program.Inputs)
	end += kernels.CounterBytes
	l.uploadEnd = end
	l.downloadEnd = place(program.Inputs, scratch)
	place(scratch, len(program.Lanes))
	return l
}

// capacity is the most samples of a program's lanes that fit in size bytes.
func capacity(program *kernel.Program, size int) int {
	return (size - kernels.CounterBytes) / sampleBytes(program) / laneAlign * laneAlign
}

// sampleBytes is the size of one sample of every lane.
func sampleBytes(program *kernel.Program) (size int) {
	for _, t := range program.Lanes {
		size += t.Size()
	}
	return size
}
