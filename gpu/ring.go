package gpu

import (
	"errors"
	"runtime"
	"sync"

	"github.com/imgconv/imgconv/gpu/internal/device"
)

const (
	// The ring that runs programs has at most one slot for each core, within these
	// limits. Four slots let the host's copy in, the upload, the download and the host's copy
	// out overlap. The host's copies are the slow ones, so more cores keep more slots busy.
	minSlots = 4
	maxSlots = 16
)

// A ring is a pool of a device's slots. It creates a slot only when all the others
// are in use.
type ring struct {
	device    device.Device
	slotBytes int
	idle      chan *slot

	mutex sync.Mutex
	slots []*slot
	limit int
}

func slotLimit() int { return min(max(runtime.GOMAXPROCS(0), minSlots), maxSlots) }

// newRing returns a ring of at most limit slots, each with size bytes of device memory.
func newRing(d device.Device, limit, size int) *ring {
	return &ring{device: d, slotBytes: size, idle: make(chan *slot, limit), limit: limit}
}

// size is the most slots that the ring may ever have.
func (r *ring) size() int { return cap(r.idle) }

// take waits for a slot. The caller must give it back before taking another.
func (r *ring) take() (*slot, error) {
	s, err := r.tryTake()
	if s == nil && err == nil {
		s = <-r.idle
	}
	return s, err
}

// tryTake returns an idle slot, a new one, or nil if the ring is fully in use.
func (r *ring) tryTake() (*slot, error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	select {
	case s := <-r.idle:
		return s, nil
	default:
	}
	if len(r.slots) == r.limit {
		return nil, nil
	}
	s, err := newSlot(r.device, r.slotBytes)
	if device.IsOutOfMemory(err) && len(r.slots) > 0 {
		r.limit = len(r.slots) // A device that is nearly full makes do with fewer slots.
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	r.slots = append(r.slots, s)
	return s, nil
}

// warm makes the first slot ahead of its use.
func (r *ring) warm() error {
	s, err := r.take()
	if err == nil {
		r.giveBack(s)
	}
	return err
}

func (r *ring) giveBack(s *slot) { r.idle <- s }

func (r *ring) close() error {
	var err error
	for _, slot := range r.slots {
		err = errors.Join(err, slot.close())
	}
	r.slots = nil
	return err
}
