package deflate

import (
	"math"
	"math/bits"
	"slices"
)

// chains are zlib's hash chains: they link the positions of a plane whose first bytes
// have the same hash.
type chains struct {
	src       []byte
	head      []int32  // the latest position for each hash
	back      []uint16 // for each position in the window, the distance to the previous one in its chain
	key, size int      // how many bytes are hashed, and how many bits a hash has
	found     [maxMatch]candidate
}

// reset empties the chains, inserts the window that precedes b, and returns where b
// begins in c.src.
func (c *chains) reset(b *block, key int) int {
	before := min(b.start, window)
	c.src, c.key = b.src[b.start-before:], key
	c.size = min(15, bits.Len(uint(len(c.src))))
	c.head, c.back = resize(c.head, 1<<c.size), resize(c.back, window)
	clear(c.head)
	c.insertAll(0, before)
	return before
}

// insert adds a position to its chain, and returns the distance to the previous position
// in it. That is more than window if there is none.
func (c *chains) insert(at int) int {
	if at+8 > len(c.src) {
		return window + 1
	}
	head := &c.head[hash(load(c.src, at), c.key, c.size)]
	distance := min(at+window+1-int(*head), window+1)
	// Positions are stored with an offset, so that a cleared head lies outside the window.
	*head, c.back[at%window] = int32(at+window+1), uint16(distance)
	return distance
}

func (c *chains) insertAll(from, to int) {
	for at := from; at < to; at++ {
		c.insert(at)
	}
}

type candidate struct{ length, distance int }

// find inserts a position and returns its matches, each longer than the last. It
// tries the likely distances first, and then depth links of the chain.
func (c *chains) find(at int, likely []int, depth int) []candidate {
	src, distance, found := c.src, c.insert(at), c.found[:0]
	best, limit := minMatch-1, min(maxMatch, len(src)-at)
	try := func(d int) {
		if src[at+best] == src[at+best-d] {
			if n := matchLength(src, at, d, limit); n > best {
				best, found = n, append(found, candidate{n, d})
			}
		}
	}
	for _, d := range likely {
		if d <= at && best < limit {
			try(d)
		}
	}
	for ; depth > 0 && distance <= window && best < limit; depth-- {
		try(distance)
		distance += int(c.back[(at-distance)%window])
	}
	return found
}

// search tries to improve on the block's matches with a hash search, and keeps the
// smallest result.
func (e *Encoder) search(a advice) {
	key := a.hashedBytes()
	if a.count == 0 || a.distances[0] != 1 {
		copy(a.distances[1:], a.paying())
		a.distances[0], a.count = 1, a.count+1
	}
	e.keepSmaller(func() { e.parseGreedily(a.paying(), key) })
	for pass := range e.effort.passes {
		// Short keys find short matches, but crowd the long ones out of the chains.
		e.keepSmaller(func() { e.parseCheapest(a.paying(), key*(3+pass%2)/4) })
	}
	e.chains.src = nil
}

// keepSmaller parses the block again, and restores the previous parse if that was
// smaller.
func (e *Encoder) keepSmaller(parse func()) {
	b, before, size := &e.block, e.block, e.codes.size
	b.matches, e.other = e.other, b.matches
	b.reset()
	e.searched = true
	parse()
	if e.codes.fit(b, e.effort.samples); e.codes.size > size {
		*b, e.other = before, b.matches
		e.codes.fit(b, e.effort.samples)
	}
}

// parseGreedily takes the longest match wherever it is cheaper than its literals.
func (e *Encoder) parseGreedily(distances []int, key int) {
	const symbolBits = 12 // the typical cost of a length symbol and a distance symbol together
	b, c := &e.block, &e.chains
	first, misses := c.reset(b, key), 0
	var room [maxDistances + 2]int
	// The last slot holds the distance that the hash chains found most recently.
	likely := append(append(room[:0], distances...), window)
	recent := &likely[len(likely)-1]
	for at := first; at < len(c.src); {
		if found := c.find(at, likely, min(e.effort.depth, 16)); len(found) > 0 {
			m := found[len(found)-1]
			if _, extra := distanceSymbol(m.distance); e.codes.costMoreThan(c.src[at:at+m.length], symbolBits+extra) {
				b.add(b.start+at-first, m.length, m.distance)
				c.insertAll(max(at+1, at+m.length-8*e.effort.depth), at+m.length)
				at, misses = at+m.length, 0
				if !slices.Contains(likely, m.distance) {
					*recent = m.distance
				}
				continue
			}
		}
		if !e.effort.always {
			misses++ // After many misses the bytes are probably noise, so positions are skipped.
		}
		at += 1 + min(misses>>6, 6)
	}
}

// costMoreThan reports whether literals take more than the given number of bits.
func (c *blockCodes) costMoreThan(literals []byte, bits int) bool {
	for _, x := range literals {
		if bits -= int(c.main.price(int(x), 0)); bits < 0 {
			return true
		}
	}
	return false
}

// An arrival is the literal or match that ends the cheapest known path to a position,
// with the price in bits of the whole path.
type arrival struct {
	price            uint32
	length, distance uint16 // 1 and 0 for a literal
}

const unseenBits = 11

// price returns the bits that a symbol and its extra bits take, or a guess if the code
// lacks the symbol.
func (c *code) price(symbol, extra int) uint32 {
	if c.lengths[symbol] == 0 {
		return uint32(unseenBits + extra)
	}
	return uint32(int(c.lengths[symbol]) + extra)
}

// parseCheapest is the optimal parser. It finds the sequence of literals and matches
// that takes the fewest bits under the codes of the previous parse.
func (e *Encoder) parseCheapest(likely []int, key int) {
	var lengthPrices [maxMatch + 1]uint32
	for length := minMatch; length <= maxMatch; length++ {
		lengthPrices[length] = e.codes.main.price(lengthSymbol(length))
	}
	data, c := e.block.bytes(), &e.chains
	first := c.reset(&e.block, key)
	e.arrivals = resize(e.arrivals, len(data)+1)
	for i := range e.arrivals {
		e.arrivals[i].price = math.MaxUint32
	}
	e.arrivals[0].price = 0
	for at := 0; at < len(data); at++ {
		ahead := e.arrivals[at:]
		here := ahead[0].price
		if price := here + e.codes.main.price(int(data[at]), 0); price < ahead[1].price {
			ahead[1] = arrival{price, 1, 0}
		}
		length := minMatch
		for _, m := range c.find(first+at, likely, e.effort.depth) {
			base := here + e.codes.distance.price(distanceSymbol(m.distance))
			for ; length <= m.length; length++ {
				if price := base + lengthPrices[length]; price < ahead[length].price {
					ahead[length] = arrival{price, uint16(length), uint16(m.distance)}
				}
			}
		}
		// A match of the greatest length can hardly be bettered, and searching at every
		// position inside it is slow.
		if length > maxMatch {
			c.insertAll(first+at+1, first+at+maxMatch)
			at += maxMatch - 1
		}
	}
	e.block.follow(e.arrivals)
}

// follow traces the cheapest path back from the end of the block, and records its
// matches.
func (b *block) follow(arrivals []arrival) {
	for at := len(arrivals) - 1; at > 0; {
		s := arrivals[at]
		if at -= int(s.length); s.distance > 0 {
			b.add(b.start+at, int(s.length), int(s.distance))
		}
	}
	slices.Reverse(b.matches)
}
