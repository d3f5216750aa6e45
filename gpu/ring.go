package gpu

import (
	"errors"
	"runtime"
	"sync"

	"github.com/imgconv/imgconv/gpu/internal/device"
)

const (
	// slotBytes is enough to hide the latency of a copy, and quick to pin.
	slotBytes = 4 << 20
	// A slot is filling, uploading, downloading or emptying. Filling and emptying
	// are the slow parts, so more cores can keep more slots busy.
	leastSlots = 4
	mostSlots  = 16
)

// A ring lends out a device's slots, which are queues with their memory. It
// makes one only when all the others are in use.
type ring struct {
	device device.Device
	idle   chan device.Queue

	mutex sync.Mutex
	slots []device.Queue
	limit int
}

func newRing(d device.Device) *ring {
	limit := min(max(runtime.GOMAXPROCS(0), leastSlots), mostSlots)
	return &ring{device: d, idle: make(chan device.Queue, limit), limit: limit}
}

// size is the most slots that the ring may ever have.
func (r *ring) size() int { return cap(r.idle) }

// take waits for a slot. The caller must give it back before taking another.
func (r *ring) take() (device.Queue, error) {
	slot, err := r.tryTake()
	if slot == nil && err == nil {
		slot = <-r.idle
	}
	return slot, err
}

// tryTake returns an idle slot, a new one, or nil if the ring is fully in use.
func (r *ring) tryTake() (device.Queue, error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	select {
	case slot := <-r.idle:
		return slot, nil
	default:
	}
	if len(r.slots) == r.limit {
		return nil, nil
	}
	slot, err := r.device.NewQueue(slotBytes)
	if failure, ok := errors.AsType[*device.Error](err); ok && failure.OutOfMemory && len(r.slots) > 0 {
		r.limit = len(r.slots) // a device that is nearly full makes do with fewer
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	r.slots = append(r.slots, slot)
	return slot, nil
}

func (r *ring) giveBack(slot device.Queue) { r.idle <- slot }

func (r *ring) close() error {
	var err error
	for _, slot := range r.slots {
		err = errors.Join(err, slot.Close())
	}
	r.slots = nil
	return errors.Join(err, r.device.Close())
}
