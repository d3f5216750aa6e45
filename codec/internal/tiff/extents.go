package tiff

import (
	"fmt"

	"github.com/imgconv/imgconv/internal/picture"
)

// readBlocks checks that every block lies in the file and has enough bytes for
// its rows, so that no header can claim more memory than its data could fill.
func (p *page) readBlocks(d *directory) error {
	p.offsets = d.integers(d.either(tagTileOffsets, tagStripOffsets, p.tiled))
	p.byteCounts = d.integers(d.either(tagTileByteCounts, tagStripByteCounts, p.tiled))
	if p.loneCountIsWrong() {
		p.byteCounts.values = nil
	}
	count := p.planes * p.down * p.across
	if p.offsets.len() < count || p.byteCounts.len() < count && p.byteCounts.len() > 0 {
		return fmt.Errorf("%w: %d %ss are needed, and there are %d offsets and %d byte counts",
			picture.ErrDamaged, count, p.blockName(), p.offsets.len(), p.byteCounts.len())
	}
	return p.checkBlocks(d)
}

func (p *page) checkBlocks(d *directory) error {
	for block := range p.planes * p.down * p.across {
		if p.leftOut(block) {
			p.sparse = true
		} else if err := p.checkBlock(block, d); err != nil {
			return p.blockError(block, err)
		}
	}
	if size := p.blockRows(0) * p.header.RowBytes(); p.sparse && size > maxTileRowBytes {
		return fmt.Errorf("%w: sparse strips of %d bytes, and the limit is %d", picture.ErrLimit, size, maxTileRowBytes)
	}
	return nil
}

// either picks the tile's or the strip's form of a tag, which writers confuse.
func (d *directory) either(tile, strip tag, tiled bool) tag {
	if d.has(tile) && (tiled || !d.has(strip)) {
		return tile
	}
	return strip
}

// loneCountIsWrong knows the writers that put anything in the count of an only strip.
func (p *page) loneCountIsWrong() bool {
	if p.tiled || p.offsets.len() != 1 || p.byteCounts.len() != 1 || p.offsets.at(0) == 0 {
		return false
	}
	count := p.byteCounts.at(0)
	return count == 0 || p.compression == nil && count < p.neededBytes(0)
}

func (p *page) checkBlock(block int, d *directory) error {
	offset, stored := p.extent(block)
	needed, expansion := p.neededBytes(block), int64(1)
	switch {
	case p.compression == nil:
		stored = min(stored, needed)
	case p.compression.maxExpansion == bitPerRow:
		expansion = 8 * int64(p.storedRowBytes())
	default:
		expansion = p.compression.maxExpansion
	}
	switch {
	case offset == 0:
		return fmt.Errorf("%w: its offset is 0", picture.ErrDamaged)
	case stored < ceilDiv(needed, expansion):
		return fmt.Errorf("%w: %d bytes cannot hold its %d bytes of samples", picture.ErrDamaged, stored, needed)
	case p.compression == nil && p.byteCounts.len() == 0 && offset <= d.offset && d.offset-offset < needed:
		return fmt.Errorf("%w: its %d bytes of samples would run into the directory", picture.ErrDamaged, needed)
	}
	return picture.CheckExtent(p.source, offset, stored)
}

// neededBytes is the size of a block's rows in the picture, decompressed.
func (p *page) neededBytes(block int) int64 {
	return int64(p.blockRows(block/p.across%p.down)) * int64(p.storedRowBytes())
}

// rehearseIfOutsized decompresses every block of a tiny file and keeps nothing. Unpacking,
// a palette, and blocks that are shared or left out all multiply what a few good bytes cost.
func (p *page) rehearseIfOutsized(result *picture.Header) error {
	if p.compression == nil || !picture.SuspectedBomb(p.source, result) {
		return nil
	}
	var reader blockReader
	piece, done := make([]byte, streamInputBytes), map[[3]int64]bool{}
	for block := range p.planes * p.down * p.across {
		offset, size := p.extent(block)
		left := p.neededBytes(block)
		if p.leftOut(block) || done[[3]int64{offset, size, left}] {
			continue
		}
		done[[3]int64{offset, size, left}] = true
		err := reader.open(p, block)
		for ; left > 0 && err == nil; left -= streamInputBytes {
			err = reader.read(piece[:min(left, streamInputBytes)], left <= streamInputBytes)
		}
		if err != nil {
			return p.blockError(block, err)
		}
	}
	return nil
}

// mostDecoded bounds a block's decompressed size by the file's, since a tile may
// claim any number of rows below the picture.
func (p *page) mostDecoded() int {
	return int(min(int64(p.blockHeight)*int64(p.storedRowBytes()), p.source.Size()*p.compression.maxExpansion))
}

// extent places a block. One with no byte count may reach the next, or the file's end.
func (p *page) extent(block int) (offset, size int64) {
	offset = p.offsets.at(block)
	switch {
	case p.byteCounts.len() > 0:
		size = p.byteCounts.at(block)
	case block+1 < p.offsets.len() && p.offsets.at(block+1) > offset:
		size = p.offsets.at(block+1) - offset
	default:
		size = max(p.source.Size()-offset, 0)
	}
	return offset + p.sliceOffset, size
}

// leftOut reports whether a sparse file omits the block.
func (p *page) leftOut(block int) bool {
	return p.offsets.at(block) == 0 && p.byteCounts.len() > 0 && p.byteCounts.at(block) == 0
}

// fillLeftOut sets samples to the nodata value, or to 0 if they cannot have it.
func (p *page) fillLeftOut(dst []byte) {
	t, nodata := p.sampleType(), p.header.Nodata
	if nodata == nil || !t.Float() && !t.Holds(*nodata) || t.Unsigned() && int64(*nodata)>>p.depth != 0 {
		clear(dst)
		return
	}
	t.Store(dst, *nodata)
	for done := t.Size(); done < len(dst); done *= 2 {
		copy(dst[done:], dst[:done])
	}
}
