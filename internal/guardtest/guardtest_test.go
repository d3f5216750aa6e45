//go:build unix

package guardtest

import (
	"runtime/debug"
	"slices"
	"testing"
	"unsafe"
)

// faults reports whether the byte at that distance from the start of b is unreadable.
func faults(b []byte, distance int) (faulted bool) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() { faulted = recover() != nil }()
	b[0] = *(*byte)(unsafe.Add(unsafe.Pointer(&b[0]), distance))
	return false
}

func TestEachEdgeFaults(t *testing.T) {
	var got []bool
	for place := range New(t, 3).Edges() {
		b := place([]byte("abc"))
		got = append(got, faults(b, -1), faults(b, len(b)))
	}
	if want := []bool{false, true, true, false}; !slices.Equal(got, want) {
		t.Errorf("faults before and after: %v, want %v", got, want)
	}
}
