package deflate

// The alphabet in which a header gives code lengths.
const (
	repeatLast, fewZeros, manyZeros = 16, 17, 18
	headerSymbols                   = 19
	maxHeaderBits                   = 7
)

var (
	headerOrder = [headerSymbols]uint8{16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15}
	headerExtra = [headerSymbols]int{repeatLast: 2, fewZeros: 3, manyZeros: 7}
)

type headerItem struct{ symbol, extra uint8 }

// blockCodes are the codes of one block, and the header that describes them.
type blockCodes struct {
	main, distance, header             code
	mainUsed, distanceUsed, headerUsed int
	items                              []headerItem
	fixed                              bool
	size                               int // of the block in bits; an estimate if literals were sampled
	literals                           literalCoder
}

// fit chooses code lengths for b, from about the given number of its literals.
func (c *blockCodes) fit(b *block, samples int) {
	var main [mainSymbols]uint32
	var distance [distSymbols]uint32
	countLiterals((*[256]uint32)(main[:]), b, samples)
	main[endOfBlock] = 1
	extraBits := 0
	for _, m := range b.matches {
		l, lengthExtra := lengthSymbol(int(m.length))
		d, distanceExtra := distanceSymbol(int(m.distance))
		main[l]++
		distance[d]++
		extraBits += lengthExtra + distanceExtra
	}
	c.main.fitLengths(main[:], maxCodeBits)
	c.distance.fitLengths(distance[:], maxCodeBits)
	c.size = c.fitHeader() + c.main.cost(main[:]) + c.distance.cost(distance[:]) + extraBits
	fixedSize := fixedMain.cost(main[:]) + fixedDistanceBits*len(b.matches) + extraBits
	c.fixed, c.size = fixedSize <= c.size, min(fixedSize, c.size)
}

const fixedDistanceBits = 5

var fixedMain, fixedDistance = fixedCodes()

func fixedCodes() (main, distance code) {
	for i := range main.lengths {
		switch distance.lengths[i] = fixedDistanceBits; {
		case i >= 144 && i < 256:
			main.lengths[i] = 9
		case i >= 256 && i < 280:
			main.lengths[i] = 7
		default:
			main.lengths[i] = 8
		}
	}
	return main, distance
}

// countLiterals counts all the literals of b if they are few. Otherwise it scales
// up a sample, and leaves no count at zero.
func countLiterals(counts *[256]uint32, b *block, samples int) {
	data := b.bytes()
	total := len(data) - b.matched
	h := histogram{step: 1}
	if total > samples {
		h.step = max(total/samples, 3) | 1 // odd, as rows are often a power of two long
	}
	at := 0
	for _, m := range b.matches {
		if int(m.at) > at {
			h.add(data[at:m.at])
		}
		at = int(m.at) + int(m.length)
	}
	h.add(data[at:])
	least := uint32(0)
	if h.step > 1 {
		least = uint32(total>>maxCodeBits + 1)
	}
	for i := range counts {
		counts[i] = max(least, (h.counts[0][i]+h.counts[1][i]+h.counts[2][i]+h.counts[3][i])*uint32(h.step))
	}
}

// A histogram counts every step-th byte of all that it is given.
type histogram struct {
	counts     [4][256]uint32 // apart, so that equal bytes do not wait for each other
	step, next int
}

func (h *histogram) add(b []byte) {
	i, step := h.next, h.step
	for ; i+3*step < len(b); i += 4 * step {
		h.counts[0][b[i]]++
		h.counts[1][b[i+step]]++
		h.counts[2][b[i+2*step]]++
		h.counts[3][b[i+3*step]]++
	}
	for ; i < len(b); i += step {
		h.counts[i&3][b[i]]++
	}
	h.next = i - len(b)
}

// fitHeader describes the two codes, and returns how many bits that takes.
func (c *blockCodes) fitHeader() int {
	used := func(lengths []uint8) int {
		for lengths[len(lengths)-1] == 0 {
			lengths = lengths[:len(lengths)-1]
		}
		return len(lengths)
	}
	c.mainUsed, c.distanceUsed = used(c.main.lengths[:mainSymbols]), used(c.distance.lengths[:distSymbols])
	c.items = appendItems(appendItems(c.items[:0], c.main.lengths[:c.mainUsed]), c.distance.lengths[:c.distanceUsed])
	var counts [headerSymbols]uint32
	size := 5 + 5 + 4
	for _, item := range c.items {
		counts[item.symbol]++
		size += headerExtra[item.symbol]
	}
	c.header.fitLengths(counts[:], maxHeaderBits)
	for c.headerUsed = headerSymbols; c.header.lengths[headerOrder[c.headerUsed-1]] == 0; {
		c.headerUsed--
	}
	return size + 3*c.headerUsed + c.header.cost(counts[:])
}

// appendItems codes the runs in a list of lengths.
func appendItems(items []headerItem, lengths []uint8) []headerItem {
	for i := 0; i < len(lengths); {
		item, run := headerItem{symbol: lengths[i]}, 1
		if i > 0 && i+4 <= len(lengths) && (le.Uint32(lengths[i-1:])^le.Uint32(lengths[i:]))<<8 == 0 {
			if run = repeat(lengths, i, 1, 138); item.symbol != 0 {
				run = min(run, 6)
				item = headerItem{repeatLast, uint8(run - 3)}
			}
		} else if item.symbol == 0 && i+1 < len(lengths) {
			run += repeat(lengths, i+1, 1, 137)
		}
		if item.symbol == 0 {
			switch {
			case run >= 11:
				item = headerItem{manyZeros, uint8(run - 11)}
			case run >= 3:
				item = headerItem{fewZeros, uint8(run - 3)}
			default:
				run = 1
			}
		}
		items, i = append(items, item), i+run
	}
	return items
}

// writeHeader starts a block, and readies the codes for writing.
func (c *blockCodes) writeHeader(w *bitWriter, final bool) {
	if c.fixed {
		w.putBlockType(fixedBlock, final)
		c.main, c.distance = fixedMain, fixedDistance
	} else {
		w.putBlockType(dynamicBlock, final)
		w.put(uint64(c.mainUsed-firstLength|(c.distanceUsed-1)<<5|(c.headerUsed-4)<<10), 5+5+4)
		for _, symbol := range headerOrder[:c.headerUsed] {
			w.put(uint64(c.header.lengths[symbol]), 3)
		}
		c.header.assignBits(headerSymbols)
		for _, item := range c.items {
			w.put(c.header.withExtra(int(item.symbol), uint64(item.extra), headerExtra[item.symbol]))
		}
	}
	c.main.assignBits(maxSymbols)
	c.distance.assignBits(distSymbols)
}
