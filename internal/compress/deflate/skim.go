package deflate

import (
	"bytes"
	"sort"
)

// These are the thresholds of looksSmooth.
const (
	nearby, matchBits                  = 4096, 16 // how many bytes back to look, and the rough cost of a match
	minSmoothSamples, maxSmoothSamples = 4, 48
	patience                           = 10 // It gives up after this many samples without a find.
	smoothOneIn                        = 5
)

// looksSmooth reports whether b is like a smooth gradient with no noise. The differences
// along one take many values over a block, which makes literals dear, but only a few in
// any short stretch, so that short strings keep coming back.
//
// It samples one position in 4 KiB, and asks whether the string there occurs in the 4
// KiB before it and would cost more as literals than a match does. The answer is yes if
// a fifth of the samples do, and at least two, since one may be chance.
func looksSmooth(b *block, c *blockCodes) bool {
	data := b.bytes()
	samples, literals := min(len(data)/nearby, maxSmoothSamples), len(data)-b.matched
	if samples < minSmoothSamples || c.size > noiseBits*literals {
		return false
	}
	tried, found := 0, 0
	for i := 0; i < samples && (tried < patience || found > 0); i++ {
		at := nearby + samplePosition(i, len(data)-nearby-skimKey)
		if b.isMatched(at) {
			continue
		}
		text := data[at : at+skimKey]
		if tried++; c.costMoreThan(text, matchBits) && bytes.Contains(data[at-nearby:at+skimKey-1], text) {
			found++
		}
	}
	return found >= leastFinds && smoothOneIn*found >= tried
}

// isMatched reports whether a position of the block lies in one of its matches.
func (b *block) isMatched(at int) bool {
	i := sort.Search(len(b.matches), func(i int) bool { return int(b.matches[i].at)+int(b.matches[i].length) > at })
	return i < len(b.matches) && int(b.matches[i].at) <= at
}

// skim looks for matches in the gaps between those that the block has. It is quicker
// than the hash search, because it tries only one candidate at each position.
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

// A skim hashes skimKey bytes into skimBits bits.
const skimKey, skimBits = 6, 12

// A skimTable holds, for each hash, the low 16 bits of the last position that had it.
type skimTable [1 << skimBits]uint16

func (t *skimTable) skim(b *block, from, to int) {
	data := b.bytes()[:to]
	for at := from; at+8 <= to; {
		word := load(data, at)
		slot := &t[hash(word, skimKey, skimBits)]
		distance := int(uint16(at) - *slot)
		*slot = uint16(at)
		if uint(distance-1) >= uint(min(at, window)) || (word^load(data, at-distance))<<(64-8*skimKey) != 0 {
			at += 1 + (at-from)>>5 // The longer nothing matches, the more positions are skipped.
			continue
		}
		end := at + matchLength(data, at, distance, maxMatch)
		for at > max(from, distance) && data[at-1] == data[at-1-distance] {
			at--
		}
		b.add(b.start+at, end-at, distance)
		// The end of the match is indexed, since what followed it once is likely to follow
		// it again.
		for late := max(at+1, end-4); late < end && late+8 <= to; late++ {
			t[hash(load(data, late), skimKey, skimBits)] = uint16(late)
		}
		at, from = end, end
	}
}
