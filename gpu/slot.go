package gpu

import (
	"errors"
	"fmt"
	"slices"
	"unsafe"

	"github.com/imgconv/imgconv/gpu/internal/device"
	"github.com/imgconv/imgconv/internal/kernel"
	"github.com/imgconv/imgconv/internal/sample"
)

// A slot's device memory holds one piece of a program's lanes, followed by the splines.
const (
	// stagedPieceBytes is the size of a piece that goes through the staging buffer. It
	// is large enough to hide the latency of a copy, and small enough to pin quickly.
	stagedPieceBytes = 4 << 20
	// directPieceBytes is the size of a piece whose lanes are pinned. It is larger
	// because each lane is a transfer of its own, and it costs no staging memory.
	directPieceBytes = 12 << 20
	// maxSplines is enough for a program to decode three channels and encode three.
	maxSplines  = 6
	splineBytes = int(unsafe.Sizeof(kernel.Spline{}))
	slotBytes   = directPieceBytes + maxSplines*splineBytes
)

// A slot is what one piece needs for its round trip: a queue, device memory, and a
// pinned staging buffer. Splines stay on the device from one piece to the next.
type slot struct {
	device.Queue
	staging []byte // It holds a piece, followed by the splines.
	unpin   func() error
	splines splines

	// The lookup tables lie after the memory that every slot of its ring has.
	lookups               lookups
	lookupsAt, lookupRoom int
}

func newSlot(d device.Device, size int) (*slot, error) {
	queue, err := d.NewQueue(size)
	if err != nil {
		return nil, err
	}
	s := &slot{Queue: queue, lookupsAt: size}
	if s.staging, s.unpin, err = d.Pin(stagedPieceBytes + maxSplines*splineBytes); err != nil {
		return nil, errors.Join(err, queue.Close())
	}
	return s, nil
}

func (s *slot) close() error { return errors.Join(s.Close(), s.unpin()) }

// loadSplines uploads those of the wanted splines that are not in place already.
func (s *slot) loadSplines(wanted *splines) error {
	for i, spline := range wanted {
		if spline == nil || spline == s.splines[i] {
			continue
		}
		host := s.staging[stagedPieceBytes+i*splineBytes:][:splineBytes]
		staged := sample.View[float32](host)
		for _, cubic := range spline {
			staged = staged[copy(staged, cubic[:]):]
		}
		s.splines[i] = spline
		if err := s.Upload(splineOffset(i), host); err != nil {
			return err
		}
	}
	return nil
}

// splines lists the curves in the device memory of a [slot], in the order in which they
// lie there. Unused entries are nil.
type splines [maxSplines]*kernel.Spline

func splineOffset(place int) int { return directPieceBytes + place*splineBytes }

// place returns the device offset of a spline, and first adds it to the list if it is
// new.
func (s *splines) place(spline *kernel.Spline) (int, error) {
	i := slices.IndexFunc(s[:], func(placed *kernel.Spline) bool { return placed == spline || placed == nil })
	if i < 0 {
		return 0, fmt.Errorf("no room for more than %d different curves: use the cpu backend", maxSplines)
	}
	s[i] = spline
	return splineOffset(i), nil
}
