package gpu

import (
	"fmt"
	"slices"
	"unsafe"

	"github.com/imgconv/imgconv/gpu/internal/device"
	"github.com/imgconv/imgconv/internal/kernel"
	"github.com/imgconv/imgconv/internal/sample"
)

// A slot's memory holds a piece, and then the splines.
const (
	// pieceBytes is enough to hide the latency of a copy, and quick to pin.
	pieceBytes = 4 << 20
	// mostSplines decode three channels and encode three.
	mostSplines = 6
	splineBytes = int(unsafe.Sizeof(kernel.Spline{}))
	slotBytes   = pieceBytes + mostSplines*splineBytes
)

// A slot is a queue with its memory, in which splines stay from piece to piece.
type slot struct {
	device.Queue
	held splines
}

// load uploads those of the wanted splines that are not in place already.
func (s *slot) load(wanted *splines) error {
	for i, spline := range wanted {
		if spline == nil || spline == s.held[i] {
			continue
		}
		at := splineOffset(i)
		staged := sample.View[float32](s.Staging()[at:][:splineBytes])
		for _, cubic := range spline {
			staged = staged[copy(staged, cubic[:]):]
		}
		s.held[i] = spline
		if err := s.Upload(at, at+splineBytes); err != nil {
			return err
		}
	}
	return nil
}

// splines says which spline is in each place of a slot, if any.
type splines [mostSplines]*kernel.Spline

func splineOffset(place int) int { return pieceBytes + place*splineBytes }

// place gives the offset of a spline, which it adds if it is new.
func (s *splines) place(spline *kernel.Spline) (int, error) {
	i := slices.IndexFunc(s[:], func(placed *kernel.Spline) bool { return placed == spline || placed == nil })
	if i < 0 {
		return 0, fmt.Errorf("no room for more than %d different curves: use the cpu backend", mostSplines)
	}
	s[i] = spline
	return splineOffset(i), nil
}
