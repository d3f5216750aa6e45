package kernel

// A Driver finds and opens one family of backends. It loads nothing until one
// of its functions is called.
type Driver struct {
	Name string // "cpu", "opencl" or "cuda"
	// Devices lists the family's members. The error says what is missing and
	// how to get it.
	Devices func() ([]Device, error)
	// Open opens the member named by what follows the colon in "cuda:1", or the
	// best one for "".
	Open func(member string) (Backend, error)
}

// Device is one backend that a driver knows of.
type Device struct {
	Name        string // as --backend takes it: "cpu:avx2", "cuda:0"
	Description string
	Unusable    error // why this machine cannot run it, or nil
}

// A Backend runs programs. Its methods are safe for concurrent use.
type Backend interface {
	// Name is the [Device.Name] of what was opened.
	Name() string
	Compile(program *Program) (Kernel, error)
	// Close frees the device. No kernel may be running, or run afterwards.
	Close() error
}

// A Kernel is a compiled program. Its methods are safe for concurrent use.
type Kernel interface {
	// Grain is how many samples a lane should have for Run to be at its best:
	// what fits a cache, or what pays for a trip to a device.
	Grain() int
	// Run takes the program's input lanes followed by its output lanes, which
	// may be of any length and alignment and do not overlap. It adds to counts.
	Run(lanes [][]byte, counts *Counts) error
}
