package kernel

// A Driver finds and opens the backends of one kind. It loads no library until one of
// its functions is called.
type Driver struct {
	Name string // It is "cpu", "opencl" or "cuda".
	// Devices lists the driver's devices. The error says what is missing and how to get
	// it.
	Devices func() ([]Device, error)
	// Open opens a device by what follows the colon in a name such as "cuda:1". The
	// empty string picks the best one.
	Open func(device string) (Backend, error)
}

// Device is one backend that a driver knows of.
type Device struct {
	Name        string // This is the value for --backend, such as "cpu:avx2" or "cuda:0".
	Description string
	Unusable    error // This says why the machine cannot run it, and is nil if it can.
	GPU         bool  // It is false for a CPU, also behind OpenCL.
}

// A Backend runs programs. Its methods are safe for concurrent use.
type Backend interface {
	// Name is the [Device.Name] of what was opened.
	Name() string
	Compile(program *Program) (Kernel, error)
	// Resampler readies a filter, which must not change afterwards.
	Resampler(filter *Filter) (Resampler, error)
	Demosaicer() (Demosaicer, error)
	// Close frees the device. No kernel may be running, or run afterwards.
	Close() error
}

// A Kernel is a compiled program. Its methods are safe for concurrent use.
type Kernel interface {
	// Grain is the lane length, in samples, at which Run is most efficient. On a CPU
	// that is what fits the cache, and on a GPU what outweighs the latency of a
	// transfer.
	Grain() int
	// Run takes the program's input lanes followed by its output lanes. They have the
	// same number of samples, may have any alignment, and must not overlap. It adds the
	// events that it meets to counts.
	Run(lanes [][]byte, counts *Counts) error
}

// An Accelerator is a backend with memory of its own.
type Accelerator interface {
	Backend
	// Pin allocates size bytes, at least one, of host memory that the device
	// reaches by DMA. They last until free or Close is called, whichever is first.
	Pin(size int) (memory []byte, free func() error, err error)
	// BenchLimit is the greatest size that the device allows for NewBenchDevice.
	BenchLimit() int
	// NewBenchDevice allocates device memory for benchmarks on size bytes of lanes.
	NewBenchDevice(size int) (BenchDevice, error)
}
