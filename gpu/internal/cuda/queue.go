package cuda

import (
	"errors"
	"unsafe"

	"github.com/imgconv/imgconv/gpu/internal/device"
	"github.com/imgconv/imgconv/gpu/internal/kernels"
)

// A queue is a stream and its memory.
type queue struct {
	device.Resources
	context   *context
	stream    handle
	memory    devicePtr
	staging   []byte
	functions map[string]handle
}

func (c *context) NewQueue(size int) (device.Queue, error) {
	q := &queue{context: c, functions: map[string]handle{}}
	if err := q.allocate(uintptr(size)); err != nil {
		return nil, errors.Join(err, q.Close())
	}
	return q, nil
}

func (q *queue) allocate(size uintptr) error {
	var host *byte
	for _, part := range []struct {
		createName, destroyName string
		create, destroy         func() result
	}{{
		"cuMemAlloc", "cuMemFree",
		func() result { return cuMemAlloc(&q.memory, size) },
		func() result { return cuMemFree(q.memory) },
	}, {
		"cuMemHostAlloc", "cuMemFreeHost",
		func() result { return cuMemHostAlloc(&host, size, 0) },
		func() result { return cuMemFreeHost(host) },
	}, {
		"cuStreamCreate", "cuStreamDestroy",
		func() result { return cuStreamCreate(&q.stream, streamNonBlocking) },
		func() result { return cuStreamDestroy(q.stream) },
	}} {
		release := func() error { return q.context.call(part.destroyName, part.destroy) }
		if err := q.Hold(q.context.call(part.createName, part.create), release); err != nil {
			return err
		}
	}
	q.staging = unsafe.Slice(host, size)
	return nil
}

func (q *queue) Staging() []byte { return q.staging }

func (q *queue) Upload(from, to int) error {
	return q.context.call("cuMemcpyHtoDAsync", func() result {
		return cuMemcpyHtoDAsync(q.memory+devicePtr(from), &q.staging[from], uintptr(to-from), q.stream)
	})
}

func (q *queue) Download(from, to int) error {
	return q.context.call("cuMemcpyDtoHAsync", func() result {
		return cuMemcpyDtoHAsync(&q.staging[from], q.memory+devicePtr(from), uintptr(to-from), q.stream)
	})
}

func (q *queue) Launch(name string, args kernels.Args) error {
	function, err := q.function(name)
	if err != nil {
		return err
	}
	blocks := uint32((args.Threads() + kernels.GroupSize - 1) / kernels.GroupSize)
	// The driver copies what these point to before it returns.
	parameters := [...]unsafe.Pointer{unsafe.Pointer(&q.memory), unsafe.Pointer(&args)}
	return q.context.call("cuLaunchKernel", func() result {
		return cuLaunchKernel(function, blocks, 1, 1, kernels.GroupSize, 1, 1, 0, q.stream, &parameters[0], nil)
	})
}

func (q *queue) function(name string) (handle, error) {
	if function, ok := q.functions[name]; ok {
		return function, nil
	}
	var function handle
	err := q.context.call("cuModuleGetFunction", func() result {
		return cuModuleGetFunction(&function, q.context.module, name)
	})
	if err == nil {
		q.functions[name] = function
	}
	return function, err
}

func (q *queue) Wait() error {
	return q.context.call("cuStreamSynchronize", func() result { return cuStreamSynchronize(q.stream) })
}
