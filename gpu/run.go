package gpu

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/imgconv/imgconv/gpu/internal/device"
	"github.com/imgconv/imgconv/gpu/internal/kernels"
	"github.com/imgconv/imgconv/internal/kernel"
	"github.com/imgconv/imgconv/internal/sample"
)

// tripSamples take longer to copy than a trip to the device takes to start.
const tripSamples = 1 << 18

// compiled is a program as launches on one backend.
type compiled struct {
	backend  *backend
	program  *kernel.Program
	launches []launch
	splines  splines
	capacity int // samples in a piece, which is what a slot holds
}

func (c *compiled) Grain() int { return min(c.capacity, tripSamples) }

// Run gives each piece a goroutine, so that the copies of different pieces
// overlap, in host memory and in both directions of the bus.
func (c *compiled) Run(lanes [][]byte, counts *kernel.Counts) error {
	samples := len(lanes[0]) / c.program.Lanes[0].Size()
	pieces, running := errgroup.WithContext(context.Background())
	pieces.SetLimit(c.backend.ring.size())
	var counting sync.Mutex
	for first := 0; first < samples && running.Err() == nil; first += c.capacity {
		pieces.Go(func() error {
			events, err := c.runPiece(c.cut(lanes, first, min(first+c.capacity, samples)))
			counting.Lock()
			defer counting.Unlock()
			counts.Add(&events)
			return err
		})
	}
	return c.backend.named(pieces.Wait())
}

func (c *compiled) cut(lanes [][]byte, first, last int) ([][]byte, layout) {
	piece := make([][]byte, c.program.Inputs+c.program.Outputs)
	for i := range piece {
		size := c.program.Lanes[i].Size()
		piece[i] = lanes[i][first*size : last*size]
	}
	return piece, newLayout(c.program, last-first)
}

func (c *compiled) runPiece(lanes [][]byte, at layout) (kernel.Counts, error) {
	slot, err := c.backend.ring.take()
	if err != nil {
		return kernel.Counts{}, err
	}
	defer c.backend.ring.giveBack(slot)

	staging := slot.Staging()
	counters := staging[at.counters:at.uploadEnd]
	for i := range c.program.Inputs {
		copy(staging[at.lanes[i]:], lanes[i])
	}
	clear(counters)
	// Waiting after a failure too leaves no copy in flight for the next user.
	if err := cmp.Or(slot.load(&c.splines), c.enqueue(slot, at), slot.Wait()); err != nil {
		clear(slot.held[:]) // they may not have arrived
		return kernel.Counts{}, err
	}
	for i := c.program.Inputs; i < len(lanes); i++ {
		copy(lanes[i], staging[at.lanes[i]:])
	}
	return sumStripes(counters), nil
}

func (c *compiled) enqueue(slot device.Queue, at layout) error {
	if err := slot.Upload(0, at.uploadEnd); err != nil {
		return err
	}
	for _, l := range c.launches {
		if err := l.enqueue(slot, at); err != nil {
			return err
		}
	}
	return slot.Download(at.counters, at.downloadEnd)
}

func sumStripes(counters []byte) (counts kernel.Counts) {
	for stripe := range slices.Chunk(counters, kernels.StripeBytes) {
		for event, n := range sample.View[uint32](stripe)[:kernel.NumEvents] {
			counts[event] += uint64(n)
		}
	}
	return counts
}
