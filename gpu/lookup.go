package gpu

import (
	"cmp"
	"slices"
	"unsafe"

	"github.com/imgconv/imgconv/gpu/internal/device"
	"github.com/imgconv/imgconv/gpu/internal/kernels"
	"github.com/imgconv/imgconv/internal/kernel"
)

// lookups lists a program's lookup tables, as they follow one another at the end of a
// slot's device memory.
type lookups []*kernel.Table

func entryBytes(t *kernel.Table) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(&t.Entries[0])), len(t.Entries)*kernels.VectorBytes)
}

func (l lookups) bytes() (size int) {
	for _, t := range l {
		size += len(entryBytes(t))
	}
	return size
}

// launch returns the launch of a kernel that reads t, and first lists t if it is new.
func (l *lookups) launch(name string, lanes [3]kernel.Lane, t *kernel.Table) launch {
	if !slices.Contains(*l, t) {
		*l = append(*l, t)
	}
	offset := (*l)[:slices.Index(*l, t)].bytes()
	table := kernels.TableOperands{Min: t.Min, Scale: t.Scale, Size: uint32(t.Size), Entries: uint32(offset)}
	return launch{name, lanes[:], kernels.Args{Width: 1, Table: table}, device.Subnormals}
}

// loadLookups uploads the tables, unless they are in place. A table may be larger than
// the slot, so the slot grows only when it meets one. That loses its memory, so this
// comes before any other use.
func (s *slot) loadLookups(d device.Device, wanted lookups) error {
	if len(wanted) == 0 || slices.Equal(wanted, s.lookups) {
		return nil
	}
	s.lookups = nil
	if size := wanted.bytes(); size > s.lookupRoom {
		larger, err := d.NewQueue(s.lookupsAt + size)
		if err != nil {
			return err
		}
		smaller := s.Queue
		s.Queue, s.lookupRoom, s.splines = larger, size, splines{}
		if err := smaller.Close(); err != nil {
			return err
		}
	}
	at := s.lookupsAt
	for _, t := range wanted {
		for piece := range slices.Chunk(entryBytes(t), stagedPieceBytes) {
			if err := cmp.Or(s.Upload(at, s.staging[:copy(s.staging, piece)]), s.Wait()); err != nil {
				return err
			}
			at += len(piece)
		}
	}
	s.lookups = wanted
	return nil
}
