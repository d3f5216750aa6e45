package tiff

import (
	"fmt"
	"slices"

	"github.com/imgconv/imgconv/internal/buffer"
	"github.com/imgconv/imgconv/internal/compress/predict"
	"github.com/imgconv/imgconv/internal/picture"
	"github.com/imgconv/imgconv/internal/shuffle"
)

// A rowBuffer is a decoder's memory: room for some rows of each plane.
type rowBuffer struct {
	*page
	memory   *buffer.Set
	data     []byte
	room     int // in rows
	channels []picture.Plane
	scratch  []byte // a row, for the floating-point predictor and for unpacking
}

func (b *rowBuffer) checkRequest(y, rows int) error {
	if y < 0 || rows < 1 || rows > b.header.Height-y {
		return fmt.Errorf("rows %d to %d are not in a picture of %d rows", y, y+rows, b.header.Height)
	}
	return nil
}

// reserve makes room for that many rows. If it has to grow, the buffer is a new one.
func (b *rowBuffer) reserve(rows int) {
	if rows <= b.room {
		return
	}
	b.room = max(rows, b.room+b.room/2)
	b.data = b.memory.Get(b.room * b.header.RowBytes())
	if b.planes > 1 {
		b.channels = picture.Planar(b.header, b.room*b.header.Width)
	} else {
		b.channels = picture.Interleaved(b.header)
	}
}

// span is the memory of some rows of one plane.
func (b *rowBuffer) span(plane, first, rows int) []byte {
	return b.data[(plane*b.room+first)*b.rowBytes():][:rows*b.rowBytes()]
}

func (b *rowBuffer) band(first, rows int) picture.Band {
	return picture.Band{
		Data: b.data, Start: first * b.rowBytes(), Pitch: b.rowBytes(),
		Width: b.header.Width, Rows: rows, Planes: b.channels,
	}
}

// restore turns the stored part of a block's rows into whole little-endian samples.
func (b *rowBuffer) restore(rows []byte) {
	switch stored := b.storedPart(rows); {
	case b.predictor == predictorFloat:
		b.scratch = b.memory.Resize(b.scratch, b.storedRowBytes())
		for row := range slices.Chunk(stored, b.storedRowBytes()) {
			undoFloat(row, b.scratch, b.samples, b.depth/8)
		}
	case !b.bigEndian:
	case !b.packed() && b.sampleSize > 1:
		shuffle.Swap(rows, b.sampleSize)
	case b.sampleType().Float():
		for triple := range slices.Chunk(stored, 3) {
			slices.Reverse(triple)
		}
	}
	if b.packed() {
		b.unpackRows(rows)
	}
	if b.predictor == predictorHorizontal {
		for row := range slices.Chunk(rows, b.blockRowBytes()) {
			predict.Accumulate(row, b.sampleSize, b.pixelBytes())
		}
		if b.packed() {
			wrapSums(rows, b.sampleSize, b.depth)
		}
	}
}

// unpackRows works upward, so that a row covers only stored rows that are done with.
func (b *rowBuffer) unpackRows(rows []byte) {
	stored, pitch := b.storedRowBytes(), b.blockRowBytes()
	b.scratch = b.memory.Resize(b.scratch, stored+unpackSlack)
	for y := len(rows)/pitch - 1; y >= 0; y-- {
		copy(b.scratch, rows[y*stored:][:stored])
		unpack(rows[y*pitch:][:pitch], b.scratch, b.sampleType(), b.depth)
	}
}

// decodeRows serves a request with just its rows, which read gives plane by plane.
func (b *rowBuffer) decodeRows(y, rows int, read func(dst []byte, plane, y int) error) (picture.Band, error) {
	if err := b.checkRequest(y, rows); err != nil {
		return picture.Band{}, err
	}
	b.reserve(rows)
	for plane := range b.planes {
		if err := read(b.span(plane, 0, rows), plane, y); err != nil {
			return picture.Band{}, err
		}
	}
	return b.band(0, rows), nil
}

// place has decode make one column's part of the rows in dst: in tile, unless it is all of them.
func (b *rowBuffer) place(dst []byte, tile *[]byte, column int, decode func([]byte) error) error {
	if b.fullWidth() {
		return decode(dst)
	}
	pitch, tilePitch := b.rowBytes(), b.blockRowBytes()
	rows := len(dst) / pitch
	*tile = b.memory.Resize(*tile, rows*tilePitch)
	if err := decode(*tile); err != nil {
		return err
	}
	for y := range rows {
		copy(dst[y*pitch+column*tilePitch:(y+1)*pitch], (*tile)[y*tilePitch:][:tilePitch])
	}
	return nil
}

// decodeBlock fills dst with rows of a block, whose decompressed bytes read gives.
func (b *rowBuffer) decodeBlock(dst []byte, block int, read func(stored []byte) error) error {
	if b.leftOut(block) {
		b.fillLeftOut(dst)
		return nil
	}
	if err := read(b.storedPart(dst)); err != nil {
		return err
	}
	b.restore(dst)
	return nil
}

// A plainDecoder reads uncompressed strips straight into the band.
type plainDecoder struct{ rowBuffer }

func (d *plainDecoder) Decode(y, rows int) (picture.Band, error) {
	return d.decodeRows(y, rows, func(dst []byte, plane, y int) error {
		if err := d.readRows(d.storedPart(dst), plane, y); err != nil {
			return err
		}
		d.restore(dst)
		return nil
	})
}

// readRows makes one read of each run of strips that lie end to end.
func (d *plainDecoder) readRows(dst []byte, plane, y int) error {
	stripBytes := d.blockHeight * d.storedRowBytes()
	strip, skip := d.block(plane, y/d.blockHeight, 0), y%d.blockHeight*d.storedRowBytes()
	for len(dst) > 0 {
		start, _ := d.extent(strip)
		start += int64(skip)
		size := stripBytes - skip
		for strip++; size < len(dst); strip++ {
			if offset, _ := d.extent(strip); offset != start+int64(size) {
				break
			}
			size += stripBytes
		}
		size = min(size, len(dst))
		if err := picture.ReadAt(d.blocks, dst[:size], start); err != nil {
			return err
		}
		dst, skip = dst[size:], 0
	}
	return nil
}
