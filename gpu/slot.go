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

// A slot's device memory holds a piece of either size, and then the splines.
const (
	// pieceBytes is enough to hide the latency of a copy, and quick to pin.
	stagedPieceBytes = 4 << 20
	// directBytes is a piece of pinned lanes. It takes more copies, and no staging.
	directPieceBytes = 12 << 20
	// mostSplines decode three channels and encode three.
	maxSplines  = 6
	splineBytes = int(unsafe.Sizeof(kernel.Spline{}))
)

// A slot is a queue with its memory, in which splines stay from piece to piece.
type slot struct {
	device.Queue
	staging []byte // pinned: a piece, and then the splines
	unpin   func() error
	held    splines
}

func newSlot(d device.Device) (*slot, error) {
	queue, err := d.NewQueue(splineOffset(maxSplines))
	if err != nil {
		return nil, err
	}
	s := &slot{Queue: queue}
	if s.staging, s.unpin, err = d.Pin(stagedPieceBytes + maxSplines*splineBytes); err != nil {
		return nil, errors.Join(err, queue.Close())
	}
	return s, nil
}

func (s *slot) close() error { return errors.Join(s.Close(), s.unpin()) }

// load uploads those of the wanted splines that are not in place already.
func (s *slot) load(wanted *splines) error {
	for i, spline := range wanted {
		if spline == nil || spline == s.held[i] {
			continue
		}
		host := s.staging[stagedPieceBytes+i*splineBytes:][:splineBytes]
		staged := sample.View[float32](host)
		for _, cubic := range spline {
			staged = staged[copy(staged, cubic[:]):]
		}
		s.held[i] = spline
		if err := s.Upload(splineOffset(i), host); err != nil {
			return err
		}
	}
	return nil
}

// splines says which spline is in each place of a slot, if any.
type splines [maxSplines]*kernel.Spline

func splineOffset(place int) int { return directPieceBytes + place*splineBytes }

// place gives the offset of a spline, which it adds if it is new.
func (s *splines) place(spline *kernel.Spline) (int, error) {
	i := slices.IndexFunc(s[:], func(placed *kernel.Spline) bool { return placed == spline || placed == nil })
	if i < 0 {
		return 0, fmt.Errorf("no room for more than %d different curves: use the cpu backend", maxSplines)
	}
	s[i] = spline
	return splineOffset(i), nil
}
