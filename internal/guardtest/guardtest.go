//go:build unix

// Package guardtest puts buffers next to guard pages, which cannot be read or written,
// so that assembly that overruns a buffer crashes its test.
package guardtest

import (
	"bytes"
	"iter"
	"os"
	"runtime"
	"testing"

	"golang.org/x/sys/unix"
)

// Where a buffer does not touch a guard page, it has a margin of filler bytes that must
// not change.
const (
	margin = 64
	filler = 0xa5
)

var fence = bytes.Repeat([]byte{filler}, margin)

// Pages lends guarded memory to one test.
type Pages struct {
	tb      testing.TB
	size    int
	regions [][]byte // Each lies between two guard pages.
	margins [][]byte
}

// New returns pages for buffers of up to that many bytes.
func New(tb testing.TB, maxBytes int) *Pages {
	page := os.Getpagesize()
	return &Pages{tb: tb, size: (maxBytes + 2*margin + page) / page * page}
}

// A Place copies data to a guarded buffer, which is valid for one iteration of the loop
// that yielded the Place.
type Place func(data []byte) []byte

// Edges yields two placements: buffers that end at a guard page, and buffers that start
// at one.
func (p *Pages) Edges() iter.Seq[Place] { return p.places(1) }

// Alignments yields the placements of [Pages.Edges], and then buffers at every offset
// within the widest vector.
func (p *Pages) Alignments() iter.Seq[Place] {
	if runtime.GOARCH == "amd64" {
		return p.places(64)
	}
	return p.places(16)
}

func (p *Pages) places(offsets int) iter.Seq[Place] {
	return func(yield func(Place) bool) {
		for offset, more := -1, true; offset < offsets && more; offset++ {
			p.margins = p.margins[:0]
			more = yield(func(data []byte) []byte { return p.place(data, offset) })
			for i, m := range p.margins {
				if !bytes.HasPrefix(fence, m) {
					p.tb.Fatalf("wrote outside buffer %d, at offset %d", i/2, offset)
				}
			}
		}
	}
}

// place copies data to that offset in the next free region. A negative offset puts it
// at the region's end.
func (p *Pages) place(data []byte, start int) []byte {
	if start < 0 {
		start = p.size - len(data)
	}
	region, end := p.region(len(p.margins)/2), start+len(data)
	before, after := region[max(0, start-margin):start], region[end:min(end+margin, p.size)]
	p.margins = append(p.margins, before, after)
	copy(before, fence)
	copy(region[start:], data)
	copy(after, fence)
	return region[start:end:end]
}

func (p *Pages) region(i int) []byte {
	if i == len(p.regions) {
		page := os.Getpagesize()
		all, err := unix.Mmap(-1, 0, p.size+2*page, unix.PROT_NONE, unix.MAP_ANON|unix.MAP_PRIVATE)
		p.must(err)
		p.tb.Cleanup(func() { p.must(unix.Munmap(all)) })
		p.regions = append(p.regions, all[page:][:p.size])
		p.must(unix.Mprotect(p.regions[i], unix.PROT_READ|unix.PROT_WRITE))
	}
	return p.regions[i]
}

func (p *Pages) must(err error) {
	if err != nil {
		p.tb.Fatal(err)
	}
}
