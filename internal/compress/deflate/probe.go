package deflate

import "math/bits"

// advice is what a few samples say about a block.
type advice struct {
	// worthwhile is the shortest match that is likely to beat its literals: 8, 16
	// or 32 bytes, as literals get cheaper.
	worthwhile int
	distances  [1 + maxDistances]int
	count      int // of the distances that pay
}

func (a *advice) paying() []int { return a.distances[:a.count] }

// shortest is the least match to take at a distance. That of a run costs a bit or
// two, where another costs a dozen.
func (a *advice) shortest(distance int) int {
	if distance == 1 {
		return min(a.worthwhile, 16)
	}
	return a.worthwhile
}

// key is how many bytes to hash: more of them where each says little.
func (a *advice) key() int { return min(a.worthwhile/2, 8) }

func (a *advice) recommend(distance int) {
	a.distances[a.count] = distance
	a.count++
}

// spot is the i-th of a series of positions below n. The golden ratio spreads
// them evenly, and in step with no row length.
func spot(i, n int) int { return int(uint64(uint32(i+1)*0x9e3779b9) * uint64(n) >> 32) }

const longestWorthwhile = 32

// probe samples b to see whether runs and the likely distances pay.
func probe(b *block, likely []int) advice {
	a := advice{worthwhile: 8}
	first := b.start + 1
	span := len(b.src) - first - longestWorthwhile
	if span <= 0 {
		return a
	}
	samples := 32 + span>>11
	a.worthwhile = worthwhileLength(b.src[first:], span)
	var runs, runBytes int
	var hits [maxDistances]int
	for i := range samples {
		at := first + spot(i, span)
		if repeats(b.src, at, 1, a.shortest(1)) {
			runs, runBytes = runs+1, runBytes+repeat(b.src, at, 1, 64)
			continue
		}
		for j, distance := range likely {
			if distance <= at && repeats(b.src, at, distance, a.worthwhile) {
				hits[j]++
			}
		}
	}
	// The cheaper the literals, the more of them a scan must save.
	if runBytes > 4*samples || a.worthwhile == 8 && 4*runBytes > samples {
		a.recommend(1)
	}
	for j, distance := range likely {
		if hits[j]<<8 > (samples-runs)*a.worthwhile {
			a.recommend(distance)
		}
	}
	return a
}

func repeats(src []byte, at, distance, n int) bool {
	return load(src, at) == load(src, at-distance) && repeat(src, at, distance, n) == n
}

// worthwhileLength judges the price of literals by how often nearby bytes agree.
// Flat areas do not count, as runs will take them.
func worthwhileLength(src []byte, span int) int {
	compared, equal := 0, 0
	for i := range 32 {
		at := spot(i, span)
		if !repeats(src, at+1, 1, longestWorthwhile-1) {
			compared += 8
			equal += bits.OnesCount64(equalBytes(load(src, at), load(src, at+11)))
		}
	}
	switch {
	case 8*equal >= 5*compared:
		return longestWorthwhile
	case 10*equal >= compared:
		return 16
	}
	return 8
}

// looksSynthetic reports whether b is mostly matches, with literals that weigh yet
// compress well. A search of so few is quick, and finds the short matches in them.
func looksSynthetic(b *block, c *blockCodes) bool {
	literals := len(b.bytes()) - b.matched
	return 6*literals < len(b.bytes()) && 7*literals > c.size
}

// looksNoiseFree reports whether b already takes under two bits for each byte, which
// no sensor's noise allows. If its planes are interleaved, one Huffman code has to serve
// them all and fits none well, and a search makes a render about a third smaller.
func looksNoiseFree(b *block, c *blockCodes) bool { return c.size < 2*len(b.bytes()) }

// repeatsElsewhere reports whether b has enough matches, at other distances than
// those that pay, to be worth a hash search. It indexes every stride-th position
// of a stretch, and looks up stride neighbours at a time.
func (a *advice) repeatsElsewhere(b *block, c *blockCodes) bool {
	const stride, hashBits = 32, 11
	const beyondChance = 48 // bits that a match must replace, beside one for each byte
	data := b.bytes()
	data = data[max(0, len(data)-window)/2:]
	data = data[:min(len(data), window)]
	var table [1 << hashBits]uint16
	key := a.key()
	indexed, tried, found := 0, 0, 0
	for from := len(data) / 4; from+stride+8 <= len(data); from += len(data)/12 + stride + 1 {
		for ; indexed < from; indexed += stride {
			table[hash(load(data, indexed), key, hashBits)] = uint16(indexed)
		}
		if a.covers(data, from) {
			continue
		}
		tried++
		for at := from; at < from+stride; at++ {
			word := load(data, at)
			earlier := int(table[hash(word, key, hashBits)])
			if uint32(word) != le.Uint32(data[earlier:]) || earlier >= at {
				continue
			}
			if n := repeat(data, at, at-earlier, 64); c.dearerThan(data[at:at+n], beyondChance+n) && !a.covers(data, at) {
				found++
				break
			}
		}
	}
	return found >= 2 && 4*found >= tried
}

// covers reports whether a distance that pays has a match at src[at].
func (a *advice) covers(src []byte, at int) bool {
	for _, distance := range a.paying() {
		if distance <= at && repeats(src, at, distance, a.shortest(distance)) {
			return true
		}
	}
	return false
}

// hash mixes the low bytes of word into the given number of bits.
func hash(word uint64, bytes, size int) uint64 {
	return word << ((64 - 8*bytes) & 63) * 0x9e3779b97f4a7c15 >> ((64 - size) & 63)
}
