package convert

import (
	"context"

	"github.com/imgconv/imgconv/convert/internal/bench"
)

// A Speed is how fast a backend does one operation.
type Speed struct {
	Backend, Operation string
	// Resident is on data in the backend's own memory, beside a copy within it. The
	// CPU uses one core.
	Resident Rate
	// Pageable and Pinned are from host to host, with ordinary slices and with those
	// of [Pinned], beside the driver's pinned copies in both directions at once.
	// They are zero for the CPU, whose own memory is the host's.
	Pageable, Pinned Rate
}

// A Rate is the bytes read plus written in a second, by an operation and by a plain copy.
type Rate struct {
	Operation, Copy float64
}

// Bench times the main operations on the converter's backend. It takes some
// seconds and up to 1 GiB of host memory, and 768 MiB on a GPU.
func (c *Converter) Bench(ctx context.Context) ([]Speed, error) {
	measured, err := bench.Run(ctx, c.engine.Backend, bench.MainOperations(), bench.UncachedBytes)
	var speeds []Speed
	for _, s := range measured {
		speeds = append(speeds, Speed{s.Backend, s.Operation, Rate(s.Resident), Rate(s.Pageable), Rate(s.Pinned)})
	}
	return speeds, err
}
