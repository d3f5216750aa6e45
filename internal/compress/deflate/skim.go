package deflate

import (
	"bytes"
	"sort"
)

// The differences along a smooth, noise-free gradient are all sorts of bytes over
// a block, which makes them dear as literals, but only a few within a stretch, so
// that short strings of them keep coming back.

// looksSmooth reports whether many of the literals of b are such strings.
func looksSmooth(b *block, c *blockCodes) bool {
	const nearby, worthAMatch = 4096, 16 // bytes, and bits
	const leastSpots, patience = 4, 10
	data := b.bytes()
	spots, literals := min(len(data)>>12, 48), len(data)-b.matched
	if spots < leastSpots || c.size > 7*literals { // which is noise
		return false
	}
	tried, found := 0, 0
	for i := 0; i < spots && (tried < patience || found > 0); i++ {
		at := nearby + spot(i, len(data)-nearby-skimKey)
		if b.isMatched(at) {
			continue
		}
		text := data[at : at+skimKey]
		if tried++; c.dearerThan(text, worthAMatch) && bytes.Contains(data[at-nearby:at+skimKey-1], text) {
			found++
		}
	}
	return found >= 2 && 5*found >= tried
}

// isMatched reports whether a position of the block lies in one of its matches.
func (b *block) isMatched(at int) bool {
	i := sort.Search(len(b.matches), func(i int) bool { return int(b.matches[i].at)+int(b.matches[i].length) > at })
	return i < len(b.matches) && int(b.matches[i].at) <= at
}

// skim adds matches between those that b has, with one look into a table for each
// position that it tries.
func (e *Encoder) skim() {
	known, from := e.block.matches, 0
	e.keepSmaller(func() {
		b := &e.block
		var table skimTable
		for _, m := range known {
			table.skim(b, from, int(m.at))
			b.matches, b.matched, from = append(b.matches, m), b.matched+int(m.length), int(m.at)+int(m.length)
		}
		table.skim(b, from, len(b.bytes()))
	})
}

const skimKey, skimBits = 6, 12

// A skimTable holds the low bits of the last position of each hash.
type skimTable [1 << skimBits]uint16

func (t *skimTable) skim(b *block, from, to int) {
	data := b.bytes()[:to]
	for at := from; at+8 <= to; {
		word := load(data, at)
		slot := &t[hash(word, skimKey, skimBits)]
		distance := int(uint16(at) - *slot)
		*slot = uint16(at)
		if uint(distance-1) >= uint(min(at, window)) || (word^load(data, at-distance))<<(64-8*skimKey) != 0 {
			at += 1 + (at-from)>>5 // hurry through noise
			continue
		}
		end := at + repeat(data, at, distance, maxMatch)
		for at > max(from, distance) && data[at-1] == data[at-1-distance] {
			at--
		}
		b.add(b.start+at, end-at, distance)
		for late := max(at+1, end-4); late < end && late+8 <= to; late++ { // what follows a match is likely to follow it again
			t[hash(load(data, late), skimKey, skimBits)] = uint16(late)
		}
		at, from = end, end
	}
}
