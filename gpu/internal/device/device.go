// Package device defines the interface that the OpenCL and CUDA bindings both
// implement.
package device

import (
	"errors"
	"slices"
	"strings"

	"github.com/imgconv/imgconv/gpu/internal/kernels"
)

// Info describes a device that is not open yet.
type Info struct {
	Description string
	GPU         bool
	Features    Features
	Unusable    error // This says why the device cannot be opened, and is nil if it can.
	// Open makes the device's context and loads the kernels.
	Open func() (Device, error)
}

// A Device is a context with the kernels loaded. It is safe for concurrent use.
type Device interface {
	// NewQueue makes a queue with size bytes of device memory.
	NewQueue(size int) (Queue, error)
	// Pin allocates host memory that the device reaches by DMA.
	Pin(size int) (host []byte, free func() error, err error)
	// Close must be called only after every queue is closed and all pinned memory is
	// freed.
	Close() error
}

// A Queue runs its commands in order, and alongside those of other queues. A
// command may return before it is done. Any goroutine may use a queue, but only
// one at a time.
type Queue interface {
	// Upload copies pinned memory to an offset in device memory. The caller must not
	// touch host until Wait returns.
	Upload(at int, host []byte) error
	// Launch runs the kernel of that name on the device memory.
	Launch(name string, args kernels.Args) error
	// Download is the reverse of Upload.
	Download(at int, host []byte) error
	// Copy copies between two ranges of device memory that do not overlap.
	Copy(to, from, size int) error
	// Wait returns when every command is done.
	Wait() error
	Close() error
}

// Features are the parts of IEEE 754 that a device may lack.
type Features uint8

// A step that needs one of these is refused on a device without it.
const (
	Float64 Features = 1 << iota
	Subnormals
	ExactDivision
	AllFeatures = Float64 | Subnormals | ExactDivision
)

func (f Features) String() string {
	var names []string
	for bit, name := range []string{"float64 (fp64)", "float32 subnormals", "correctly rounded float32 division"} {
		if f>>bit&1 != 0 {
			names = append(names, name)
		}
	}
	return strings.Join(names, " and ")
}

// Error is a failed call to a driver.
type Error struct {
	Call        string
	Name        string // This is the error's name in the driver's C header.
	OutOfMemory bool
}

func (e *Error) Error() string { return e.Call + ": " + e.Name }

// Resources remembers how to release what a driver has handed out.
type Resources struct {
	releases []func() error
}

// Hold takes the error of a call that creates a resource, and returns it. If it is nil,
// Close will call release.
func (r *Resources) Hold(err error, release func() error) error {
	if err == nil {
		r.releases = append(r.releases, release)
	}
	return err
}

// Close releases everything, newest first.
func (r *Resources) Close() error {
	var err error
	for _, release := range slices.Backward(r.releases) {
		err = errors.Join(err, release())
	}
	r.releases = nil
	return err
}
