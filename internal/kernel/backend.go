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
	Open func(device string) (Backend, error)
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

// An Accelerator is a backend with memory of its own.
type Accelerator interface {
	Backend
	// Pin allocates size bytes, at least one, of host memory that the device
	// reaches by DMA. They last until free or Close is called, whichever is first.
	Pin(size int) (memory []byte, free func() error, err error)
	// NewBenchDevice takes device memory for size bytes of lanes.
	NewBenchDevice(size int) (BenchDevice, error)
}

// A BenchDevice is device memory on which to time kernels, and the driver's own copies.
type BenchDevice interface {
	// Load uploads the only input of a program with no curves, from pinned
	// memory. The trial runs the program there.
	Load(program *Program, input []byte) (TimedRun, error)
	// Copy copies one half of the memory to the other.
	Copy() TimedRun
	// Exchange uploads and downloads at once. Each slice is pinned, and half the
	// rig's size.
	Exchange(up, down []byte) TimedRun
	Close() error
}

// A TimedRun does the same work so many times, and returns when all of it is done.
type TimedRun func(times int) error

// Repeated is the trial that calls work.
func Repeated(work func() error) TimedRun {
	return func(times int) (err error) {
		for ; times > 0 && err == nil; times-- {
			err = work()
		}
		return err
	}
}
