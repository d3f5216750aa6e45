package opencl

import (
	"cmp"
	"errors"
	"math/bits"
	"unsafe"

	"github.com/imgconv/imgconv/gpu/internal/device"
	"github.com/imgconv/imgconv/gpu/internal/kernels"
)

// A queue is a command queue and its memory. It has kernel objects of its own,
// because their arguments are state.
type queue struct {
	device.Resources
	context        *context
	handle, memory handle
	staging        []byte
	functions      map[string]function
}

type function struct {
	handle    handle
	groupSize uintptr
}

func (c *context) NewQueue(size int) (device.Queue, error) {
	q := &queue{context: c, functions: map[string]function{}}
	if err := q.allocate(uintptr(size)); err != nil {
		return nil, errors.Join(err, q.Close())
	}
	return q, nil
}

func (q *queue) allocate(size uintptr) (err error) {
	var s status
	q.handle = clCreateCommandQueue(q.context.handle, q.context.id, 0, &s)
	if err := q.Hold(s.of("clCreateCommandQueue"), releaser("clReleaseCommandQueue", clReleaseCommandQueue, q.handle)); err != nil {
		return err
	}
	if q.memory, err = q.newBuffer(memReadWrite, size); err != nil {
		return err
	}
	return q.pin(size)
}

func (q *queue) newBuffer(flags uint64, size uintptr) (handle, error) {
	var s status
	buffer := clCreateBuffer(q.context.handle, flags, size, nil, &s)
	return buffer, q.Hold(s.of("clCreateBuffer"), releaser("clReleaseMemObject", clReleaseMemObject, buffer))
}

// pin gets staging memory. OpenCL has no call for pinning, but drivers pin a
// buffer that they allocate on the host, which is kept mapped.
func (q *queue) pin(size uintptr) error {
	buffer, err := q.newBuffer(memReadWrite|memAllocHostPtr, size)
	if err != nil {
		return err
	}
	var s status
	host := clEnqueueMapBuffer(q.handle, buffer, blocking, mapReadWrite, 0, size, 0, nil, nil, &s)
	if s == 0 {
		q.staging = unsafe.Slice((*byte)(host), size)
	}
	return q.Hold(s.of("clEnqueueMapBuffer"), func() error {
		return cmp.Or(clEnqueueUnmapMemObject(q.handle, buffer, host, 0, nil, nil).of("clEnqueueUnmapMemObject"), q.Wait())
	})
}

func (q *queue) Staging() []byte { return q.staging }

func (q *queue) Upload(from, to int) error {
	return q.copy(clEnqueueWriteBuffer, from, to).of("clEnqueueWriteBuffer")
}

func (q *queue) Download(from, to int) error {
	return q.copy(clEnqueueReadBuffer, from, to).of("clEnqueueReadBuffer")
}

func (q *queue) copy(enqueue transfer, from, to int) status {
	return enqueue(q.handle, q.memory, nonBlocking, uintptr(from), uintptr(to-from), &q.staging[from], 0, nil, nil)
}

func (q *queue) Launch(name string, args kernels.Args) error {
	f, err := q.function(name)
	if err != nil {
		return err
	}
	if err := clSetKernelArg(f.handle, 1, unsafe.Sizeof(args), unsafe.Pointer(&args)).of("clSetKernelArg"); err != nil {
		return err
	}
	// Groups are stacked in the second dimension to keep both short: PoCL
	// compiles a kernel again for a long one.
	local := [...]uintptr{f.groupSize, 1}
	global := [...]uintptr{f.groupSize, (uintptr(args.Threads()) + f.groupSize - 1) / f.groupSize}
	return clEnqueueNDRangeKernel(q.handle, f.handle, 2, nil, &global[0], &local[0], 0, nil, nil).of("clEnqueueNDRangeKernel")
}

func (q *queue) function(name string) (function, error) {
	if f, ok := q.functions[name]; ok {
		return f, nil
	}
	var s status
	kernel := clCreateKernel(q.context.program, name, &s)
	if err := q.Hold(s.of("clCreateKernel"), releaser("clReleaseKernel", clReleaseKernel, kernel)); err != nil {
		return function{}, err
	}
	var limit uintptr
	memory := q.memory
	if err := cmp.Or(
		clGetKernelWorkGroupInfo(kernel, q.context.id, kernelWorkGroupSize, unsafe.Sizeof(limit), unsafe.Pointer(&limit), nil).
			of("clGetKernelWorkGroupInfo"),
		clSetKernelArg(kernel, 0, unsafe.Sizeof(memory), unsafe.Pointer(&memory)).of("clSetKernelArg"),
	); err != nil {
		return function{}, err
	}
	// A power of two holds whole warps.
	q.functions[name] = function{kernel, min(kernels.GroupSize, uintptr(1)<<bits.Len(uint(limit/2)))}
	return q.functions[name], nil
}

func (q *queue) Wait() error { return clFinish(q.handle).of("clFinish") }
