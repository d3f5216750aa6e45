// Package deflate writes zlib streams, and is made for the filtered bytes of
// pictures. Those are mostly noise, in which a match search finds nothing, so
// each block is probed first and searched only as far as that pays.
//
// The output depends on the arguments alone, never on the processor.
package deflate

import (
	"encoding/binary"
	"slices"

	"github.com/imgconv/imgconv/internal/compress/adler"
)

const (
	defaultLevel = 4
	maxBlock     = 256 << 10
	// minPlane is the least that is worth a code of its own.
	minPlane     = 256
	maxPlanes    = 8
	maxDistances = 4
)

// Shape says how the bytes are arranged. It affects size and speed only, and the
// zero Shape says nothing.
type Shape struct {
	// Planes is the number of equal parts, each with statistics of its own.
	Planes int
	// Distances are how far back bytes are likely to repeat: a pixel, a row.
	// Those that the format cannot reach are ignored.
	Distances [maxDistances]int
	// Interleaved says that the bytes of different planes alternate, as in a PNG.
	Interleaved bool
}

// An effort is what a level spends.
type effort struct {
	samples int  // literals counted for a block's code
	depth   int  // of the hash search, which 0 rules out
	always  bool // whether to search even if the probe advises against it
	passes  int  // of the search for the cheapest parse
}

var efforts = [...]effort{
	1: {samples: 1 << 10},
	2: {samples: 2 << 10},
	3: {samples: 3 << 10, depth: 1},
	4: {samples: 4 << 10, depth: 2},
	5: {samples: 32 << 10, depth: 8},
	6: {samples: maxBlock, depth: 16, always: true},
	7: {samples: maxBlock, depth: 16, always: true, passes: 1},
	8: {samples: maxBlock, depth: 32, always: true, passes: 2},
	9: {samples: maxBlock, depth: 96, always: true, passes: 3},
}

// An Encoder holds memory between streams. Its zero value is ready, and it serves
// one goroutine at a time.
type Encoder struct {
	effort      effort
	likely      []int // the usable distances of the Shape
	interleaved bool
	out         bitWriter
	block       block
	codes       blockCodes
	scanner     scanner
	chains      chains
	steps       []step
	other       []match // the parse that block does not hold
	spare       []byte
}

// Bound is the room that Append needs to compress n bytes without allocating. A
// block may double before it is found to be better stored.
func Bound(n int) int { return n + min(n, maxBlock) + n>>12 + 1024 }

// Append appends src to dst as one zlib stream, and may overwrite the spare
// capacity of dst. Levels run from 1, the fastest, to 9; any other is the default.
func (e *Encoder) Append(dst, src []byte, level int, shape Shape) []byte {
	start, planes := len(dst), e.configure(len(src), level, shape)
	dst = e.appendStream(dst, src, planes)
	// In a short stream, a second header may cost more than it saves.
	if size := len(dst) - start; e.effort.passes > 0 && planes > 1 && size < 4<<10 {
		if e.spare = e.appendStream(e.spare[:0], src, 1); len(e.spare) < size {
			dst = append(dst[:start], e.spare...)
		}
	}
	return dst
}

// configure prepares to compress n bytes, and returns the number of planes to cut them into.
func (e *Encoder) configure(n, level int, shape Shape) (planes int) {
	if level < 1 || level >= len(efforts) {
		level = defaultLevel
	}
	e.effort, e.likely, e.interleaved = efforts[level], e.likely[:0], shape.Interleaved
	for _, d := range shape.Distances {
		if d > 1 && d <= window && !slices.Contains(e.likely, d) {
			e.likely = append(e.likely, d)
		}
	}
	return max(1, min(shape.Planes, maxPlanes, n/minPlane))
}

func (e *Encoder) appendStream(dst, src []byte, planes int) []byte {
	dst = append(slices.Grow(dst, Bound(len(src))), Header...)
	e.out = bitWriter{buf: dst[:cap(dst)], at: len(dst)}
	e.writePlanes(src, planes, true)
	return binary.BigEndian.AppendUint32(e.out.finish(), adler.Update(adler.Initial, src))
}

// writePlanes writes src as deflate blocks. If final is set, the last of them ends the stream.
func (e *Encoder) writePlanes(src []byte, planes int, final bool) {
	for p := range planes {
		plane := src[share(len(src), p, planes):share(len(src), p+1, planes)]
		blocks := max(1, (len(plane)+maxBlock-1)/maxBlock)
		for i := range blocks {
			e.block.src, e.block.start = plane[:share(len(plane), i+1, blocks)], share(len(plane), i, blocks)
			e.parse()
			e.writeBlock(final && p == planes-1 && i == blocks-1)
		}
	}
	e.block.src = nil
}

// share is where part i starts, of n bytes in equal parts.
func share(n, i, parts int) int { return n * i / parts }

// parse finds the matches of the block, and fits the codes to the result.
func (e *Encoder) parse() {
	b := &e.block
	b.reset()
	advice := probe(b, e.likely)
	e.scanner.scan(b, &advice)
	e.codes.fit(b, e.effort.samples)
	switch searches := e.effort.depth > 0; {
	case e.effort.always || searches && (looksSynthetic(b, &e.codes) || advice.repeatsElsewhere(b, &e.codes)):
		e.search(advice)
	case searches && e.interleaved && looksNoiseFree(b, &e.codes):
		e.search(advice)
	case searches && looksSmooth(b, &e.codes):
		e.skim()
	}
}
