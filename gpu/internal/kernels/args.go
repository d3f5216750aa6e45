package kernels

import "structs"

const (
	// Width is how many samples a thread of a vector kernel takes.
	Width = 16
	// FloatWidth is the same for the kernels of one float lane, which count nothing.
	FloatWidth = 8
	// tile is how many threads share a stretch of samples.
	tile = 32
	// VectorBytes is how much one load or store moves.
	VectorBytes = 16
	// GroupSize is the number of threads in a group, where the device allows it.
	GroupSize = 256

	// StripeBytes is the distance between copies of the counters. Each copy is
	// one uint32 for each event, and an event's count is the sum of all copies.
	StripeBytes = 128
	// CounterBytes is the size of all the copies.
	CounterBytes = 32 * StripeBytes
)

// Args is the second parameter of every kernel, after the memory that holds its
// lanes. It mirrors the struct in src/launch.h.
type Args struct {
	_        structs.HostLayout
	Wide     Wide
	Narrow   Narrow
	Rows     [3][4]float32 // of a matrix
	From, To uint32        // sample types
	Flags    Flags

	Samples uint32 // in each lane
	Width   uint32 // samples for each thread
	// Offsets into the memory, which are multiples of [VectorBytes].
	Dst, Src, Counters uint32
	Other              uint32 // a third lane, or a spline
}

// Threads is how many threads cover the samples, in whole tiles.
func (a *Args) Threads() int {
	covered := tile * a.Width
	return int((a.Samples + covered - 1) / covered * tile)
}

// Wide holds the numbers of the general map.
type Wide struct {
	Mul, Add, Div         float64
	Ceiling, Nodata, Fill float64
	Least                 float64 // of a symmetric input
	Lo, Hi                float64 // of the output
}

// Narrow holds the numbers of the shortcuts.
type Narrow struct {
	Factor, Ceiling, Nodata, Bias float32
	Fill                          uint32 // the bits of a half
}

// Flags are the switches of a step.
type Flags uint32

// Each is named for a field or a property of kernel.Map or kernel.Premultiply.
const (
	HasNodata Flags = 1 << iota
	Symmetric
	Reserve
	Truncate
	ToInfinity
	CountInexact
	Identity
	PacksExactly
	SparesClear
	Uncounted
)
