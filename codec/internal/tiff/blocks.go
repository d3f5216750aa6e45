package tiff

import "github.com/imgconv/imgconv/internal/picture"

// A blockDecoder decodes whole rows of tiles or of compressed strips.
type blockDecoder struct {
	rowBuffer
	// The buffer holds the picture's rows from top to bottom. Those before
	// fresh have been handed out, and the caller may have changed them.
	top, fresh, bottom int

	reader       blockReader
	stored, tile []byte
}

func (d *blockDecoder) Decode(y, rows int) (picture.Band, error) {
	if err := d.checkRequest(y, rows); err != nil {
		return picture.Band{}, err
	}
	if y < d.fresh || y >= d.bottom {
		d.top = y - y%d.blockHeight
		d.bottom = d.top
	}
	if end := y + rows; end > d.bottom {
		d.makeRoom(min(y, d.bottom), min(ceilDiv(end, d.blockHeight)*d.blockHeight, d.header.Height))
		for d.bottom < end {
			if err := d.appendBlocks(); err != nil {
				return picture.Band{}, err
			}
		}
	}
	d.fresh = y + rows
	return d.band(y-d.top, rows), nil
}

// makeRoom makes the buffer span rows top to end, and keeps those that it holds.
func (d *blockDecoder) makeRoom(top, end int) {
	old, kept := d.rowBuffer, d.bottom-top
	d.reserve(end - top)
	for plane := range d.planes {
		copy(d.span(plane, 0, kept), old.span(plane, top-d.top, kept))
	}
	d.top, d.fresh = top, top
}

// appendBlocks decodes the next row of blocks, in every plane.
func (d *blockDecoder) appendBlocks() error {
	row := d.bottom / d.blockHeight
	rows := d.blockRows(row)
	for plane := range d.planes {
		dst := d.span(plane, d.bottom-d.top, rows)
		for column := range d.across {
			block := d.block(plane, row, column)
			err := d.place(dst, &d.tile, column, func(tile []byte) error {
				return d.decodeBlock(tile, block, func(stored []byte) error { return d.decompress(stored, block) })
			})
			if err != nil {
				return d.blockError(block, err)
			}
		}
	}
	d.bottom += rows
	return nil
}

func (d *blockDecoder) decompress(dst []byte, block int) error {
	offset, size := d.extent(block)
	switch {
	case d.compression == nil:
		return picture.ReadAt(d.blocks, dst, offset)
	case size > 2*int64(len(dst))+streamBytes:
		// The byte count is mostly padding or a guess, so it gets no memory.
		if err := d.reader.open(d.page, block); err != nil {
			return err
		}
		return d.reader.read(dst, true)
	}
	d.stored = d.memory.Resize(d.stored, int(size))
	if err := picture.ReadAt(d.blocks, d.stored, offset); err != nil {
		return err
	}
	return d.reader.decompress(d.page, dst, d.stored)
}
