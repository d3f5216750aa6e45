package gpu

import (
	"cmp"
	"errors"

	"golang.org/x/sync/errgroup"

	"github.com/imgconv/imgconv/gpu/internal/device"
	"github.com/imgconv/imgconv/internal/kernel"
)

// A rig works on its first queue. The second lets a download run beside an upload.
type rig struct {
	backend       *backend
	size          int
	first, second device.Queue
}

func (b *backend) NewBenchDevice(size int) (kernel.BenchDevice, error) {
	// The spare piece is for the counters and the padding.
	first, err := b.ring.device.NewQueue(size + pieceBytes)
	if err != nil {
		return nil, b.named(err)
	}
	second, err := b.ring.device.NewQueue(size / 2)
	if err != nil {
		return nil, b.named(errors.Join(err, first.Close()))
	}
	return &rig{b, size, first, second}, nil
}

func (r *rig) Load(program *kernel.Program, input []byte) (kernel.TimedRun, error) {
	c, err := r.backend.compile(program)
	if err != nil {
		return nil, err
	}
	at := newLayout(program, len(input)/program.Lanes[0].Size())
	err = r.repeated(r.first, func() error { return r.first.Upload(at.lanes[0], input) })(1)
	return r.repeated(r.first, func() error { return c.enqueue(r.first, at) }), err
}

func (r *rig) Copy() kernel.TimedRun {
	return r.repeated(r.first, func() error { return r.first.Copy(r.size/2, 0, r.size/2) })
}

func (r *rig) Exchange(up, down []byte) kernel.TimedRun {
	upload := r.repeated(r.first, func() error { return r.first.Upload(0, up) })
	download := r.repeated(r.second, func() error { return r.second.Download(0, down) })
	return func(times int) error {
		var both errgroup.Group
		both.Go(func() error { return upload(times) })
		both.Go(func() error { return download(times) })
		return both.Wait()
	}
}

// repeated waits only once, so the device is never idle between commands.
func (r *rig) repeated(queue device.Queue, enqueue func() error) kernel.TimedRun {
	return func(times int) error {
		return r.backend.named(cmp.Or(kernel.Repeated(enqueue)(times), queue.Wait()))
	}
}

func (r *rig) Close() error { return r.backend.named(errors.Join(r.first.Close(), r.second.Close())) }
