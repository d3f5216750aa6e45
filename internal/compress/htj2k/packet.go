package htj2k

import "image"

// precinctLog is the logarithm of the default precinct's side.
const precinctLog = 15

// A codeBlock is a rectangle of a plane, and the length of the bytes that code it.
type codeBlock struct {
	start, width, height int
	length               int // 0 if all of its coefficients are
	bitPlanes            int
}

// decodePackets fills the planes, in the order of resolution, position and component.
func (t *tile[T]) decodePackets(c *codestream) error {
	t.packet.stuffedBits = stuffedBits{data: c.packets}
	for resolution := range c.levels + 1 {
		shift := c.levels - resolution + precinctLog
		for y := 0; y <= (c.height-1)>>shift; y++ {
			for x := 0; x <= (c.width-1)>>shift; x++ {
				for i := range c.components {
					if err := t.decodePacket(c, i, resolution, image.Pt(x, y)); err != nil {
						return err
					}
				}
			}
		}
	}
	return nil
}

func (t *tile[T]) decodePacket(c *codestream, index, resolution int, precinct image.Point) error {
	p, level := &t.packet, c.levels-resolution
	size := image.Pt(reduce(c.width, level), reduce(c.height, level))
	bands, side, stride := []image.Rectangle{{Max: size}}, 1<<precinctLog, c.width<<level
	if resolution > 0 {
		lowWidth := reduce(size.X, 1)
		bands = []image.Rectangle{
			image.Rect(lowWidth, 0, size.X, reduce(size.Y, 1)),
			image.Rect(0, 0, lowWidth, size.Y/2),
			image.Rect(lowWidth, 0, size.X, size.Y/2),
		}
		side, stride = side/2, 2*stride
	}
	p.blocks = p.blocks[:0]
	coded := p.bit() == 1
	for i, band := range bands {
		origin := index*c.width*c.height + min(i, 1)*stride/2 // LH and HH are in the odd rows
		part := image.Rect(0, 0, side, side).Add(band.Min.Add(precinct.Mul(side))).Intersect(band)
		bitPlanes := c.components[index].bitPlanes(max(3*resolution-2, 0) + i)
		columns, rows := (part.Dx()+c.blockWidth-1)/c.blockWidth, (part.Dy()+c.blockHeight-1)/c.blockHeight
		p.inclusion.reset(columns, rows)
		p.zeroPlanes.reset(columns, rows)
		for n := range columns * rows {
			x, y := part.Min.X+n%columns*c.blockWidth, part.Min.Y+n/columns*c.blockHeight
			b := codeBlock{origin + y*stride + x, min(c.blockWidth, part.Max.X-x), min(c.blockHeight, part.Max.Y-y), 0, bitPlanes}
			if coded {
				if err := p.readLength(&b, n%columns, n/columns); err != nil {
					return err
				}
			}
			p.blocks = append(p.blocks, b)
		}
	}
	p.align()
	for _, b := range p.blocks {
		if p.overrun || b.length > len(p.data) {
			return errPacket
		}
		if err := t.cleanup.decode(t.planes[b.start:], stride, b, p.data[:b.length]); err != nil {
			return err
		}
		p.data = p.data[b.length:]
	}
	return nil
}

// A packetReader reads the headers of packets.
type packetReader struct {
	stuffedBits
	inclusion, zeroPlanes tagTree
	blocks                []codeBlock
}

// readLength reads what the header says of the code-block in that column and row.
func (p *packetReader) readLength(b *codeBlock, x, y int) error {
	if p.inclusion.value(&p.stuffedBits, x, y, 1) > 0 {
		return nil
	}
	zeroPlanes, morePasses := p.zeroPlanes.value(&p.stuffedBits, x, y, b.bitPlanes), p.bit()
	switch {
	case p.overrun || zeroPlanes >= b.bitPlanes:
		return errPacket
	case morePasses == 1 || zeroPlanes != b.bitPlanes-1:
		return unsupported("refinement passes or dropped bit-planes")
	}
	lengthBits := 3
	for lengthBits < 24 && p.bit() == 1 {
		lengthBits++
	}
	if b.length = p.bits(lengthBits); b.length < 2 || b.length >= maxSegment {
		return errPacket
	}
	return nil
}

// A tagTree codes a number for each code-block, as steps up from the minima of ever smaller squares.
type tagTree struct {
	columns, rows, depth int
	nodes                []tagNode // level by level, from the root
}

type tagNode struct {
	atLeast uint8
	exact   bool
}

func (t *tagTree) reset(columns, rows int) {
	t.columns, t.rows, t.depth = columns, rows, 0
	count := columns * rows
	for 1<<t.depth < max(columns, rows) {
		t.depth++
		count += reduce(columns, t.depth) * reduce(rows, t.depth)
	}
	t.nodes = append(t.nodes[:0], make([]tagNode, count)...)
}

// value returns the number of a code-block, or the limit if it is no less.
func (t *tagTree) value(r *stuffedBits, x, y, limit int) int {
	nodes, least := t.nodes, uint8(0)
	for level := t.depth; level >= 0; level-- {
		columns := reduce(t.columns, level)
		node := &nodes[y>>level*columns+x>>level]
		node.atLeast = max(node.atLeast, least)
		for !node.exact && int(node.atLeast) < limit {
			if node.exact = r.bit() == 1; !node.exact {
				node.atLeast++
			}
		}
		nodes, least = nodes[columns*reduce(t.rows, level):], node.atLeast
	}
	return int(least)
}
