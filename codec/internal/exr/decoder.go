package exr

import (
	"fmt"
	"slices"

	"github.com/imgconv/imgconv/codec/internal/exr/block"
	"github.com/imgconv/imgconv/internal/buffer"
	"github.com/imgconv/imgconv/internal/picture"
	"github.com/imgconv/imgconv/internal/sample"
)

// readAhead is how much of neighbouring small chunks is read in one call.
const readAhead = 128 << 10

func (p *page) NewDecoder(memory *buffer.Set) picture.Decoder {
	d := &decoder{page: p, memory: memory, across: ceilDiv(p.header.Width, p.tile.X)}
	d.band = picture.Band{Width: p.header.Width, Pitch: p.header.RowBytes(), Planes: p.planes}
	if create := p.layout.method.newDecompressor; create != nil {
		d.decompress = create(memory)
	}
	return d
}

type decoder struct {
	*page
	memory     *buffer.Set
	decompress decompressor
	across     int // tiles in a row

	// band holds rows top to bottom. Those from fresh on have not been handed out.
	band               picture.Band
	top, fresh, bottom int

	table    []byte // the offsets of the chunks being read
	window   []byte // of the file
	windowAt int64
	scratch  []byte // a tile that is narrower than the band
}

func (d *decoder) Decode(y, rows int) (picture.Band, error) {
	if y < d.fresh || y >= d.bottom {
		d.top = y - y%d.tile.Y
		d.bottom, d.band.Data = d.top, d.band.Data[:0]
	} else if y+rows > d.bottom {
		kept := copy(d.band.Data, d.band.Data[(y-d.top)*d.band.Pitch:])
		d.top, d.band.Data = y, d.band.Data[:kept]
	}
	d.fresh = y + rows
	if d.fresh > d.bottom {
		if err := d.extend(); err != nil {
			d.bottom = 0
			return picture.Band{}, err
		}
	}
	return d.band.Slice(y-d.top, rows), nil
}

// extend decodes rows of tiles below the band, until it reaches d.fresh.
func (d *decoder) extend() error {
	first, last := d.bottom/d.tile.Y, ceilDiv(d.fresh, d.tile.Y)
	d.bottom = min(last*d.tile.Y, d.header.Height)
	tables, err := d.tables()
	if err != nil {
		return err
	}
	// The offset after the last one tells how much to read.
	count := (last - first) * d.across
	d.table = d.memory.Resize(d.table, min(count+1, d.part.chunks-first*d.across)*offsetSize)
	if err := picture.ReadAt(tables, d.table, d.tableAt-d.tablesAt+int64(first*d.across)*offsetSize); err != nil {
		return err
	}
	size := (d.bottom - d.top) * d.band.Pitch
	d.band.Data = d.memory.Reserve(d.band.Data, size-len(d.band.Data))[:size]
	for i := range count {
		if err := d.decodeTile(i%d.across, first+i/d.across, sample.View[uint64](d.table)[i:]); err != nil {
			return fmt.Errorf("chunk %d: %w", first*d.across+i, err)
		}
	}
	return nil
}

// decodeTile puts the chunk at offsets[0] into the band.
func (d *decoder) decodeTile(column, row int, offsets []uint64) error {
	x, y := column*d.tile.X, row*d.tile.Y
	shape := block.Shape{Width: min(d.tile.X, d.header.Width-x), Rows: min(d.tile.Y, d.header.Height-y), Channels: d.stored}
	size := shape.Bytes()
	src, err := d.readChunk(column, row, size, offsets)
	if err != nil {
		return err
	}
	rows := d.band.Data[(y-d.top)*d.band.Pitch:]
	if len(src) != size {
		dst := rows[:size]
		if d.across > 1 {
			d.scratch = d.memory.Resize(d.scratch, size)
			dst = d.scratch
		}
		if err := d.decompress(dst, src, shape); err != nil {
			return blame(d.layout.method, err)
		}
		if src = dst; d.across == 1 {
			return nil
		}
	}
	for range shape.Rows {
		for _, c := range d.stored {
			n := c.Type.Size()
			src = src[copy(rows[x*n:(x+shape.Width)*n], src):]
			rows = rows[d.header.Width*n:]
		}
	}
	return nil
}

// readChunk returns the data of a chunk that decodes to size bytes, once its head
// agrees with its place in the table.
func (d *decoder) readChunk(column, row, size int, offsets []uint64) ([]byte, error) {
	offset, headSize := int64(offsets[0]), d.headSize(d.part)+4
	if err := d.checkOffset(offset); err != nil {
		return nil, err
	}
	head, err := d.read(offset, headSize, offsets[1:], max(headSize+size, readAhead))
	if err != nil {
		return nil, err
	}
	if err := d.checkPlace(head[:headSize-4], column, row); err != nil {
		return nil, err
	}
	// Some writers keep compressed data that came out a little larger.
	stored := intAt(head[headSize-4:], 0)
	if stored != size && (d.decompress == nil || stored < 1 || stored > 2*size+1024) {
		return nil, fmt.Errorf("%w: it claims to take %d bytes, for %d of samples", picture.ErrDamaged, stored, size)
	}
	return d.read(offset+int64(headSize), stored, nil, 0)
}

func (d *decoder) checkPlace(head []byte, column, row int) error {
	want := make([]int, 0, 5)
	if d.multiPart() {
		want = append(want, d.index)
	}
	if d.tiled {
		want = append(want, column, row, 0, 0)
	} else {
		want = append(want, d.data.Min.Y+row*d.tile.Y)
	}
	got := make([]int, 0, 5)
	for i := range want {
		got = append(got, intAt(head, i))
	}
	if !slices.Equal(got, want) {
		return fmt.Errorf("%w: its coordinates are %v, not %v", picture.ErrDamaged, slices.Clone(got), slices.Clone(want))
	}
	return nil
}

// read returns n bytes of the file. If it must fetch them, it goes on to the last
// of the following chunks that starts within reach.
func (d *decoder) read(offset int64, n int, following []uint64, reach int) ([]byte, error) {
	if at := offset - d.windowAt; at >= 0 && at+int64(n) <= int64(len(d.window)) {
		return d.window[at:][:n], nil
	}
	if err := picture.CheckExtent(d.source, offset, int64(n)); err != nil {
		return nil, err
	}
	end, limit := offset+int64(n), min(offset+int64(reach), d.source.Size())
	for _, next := range following {
		if int64(next) < end || int64(next) > limit {
			break
		}
		end = int64(next)
	}
	d.window, d.windowAt = d.memory.Resize(d.window, int(end-offset)), offset
	if err := picture.ReadAt(d.source, d.window, offset); err != nil {
		d.window = d.window[:0]
		return nil, err
	}
	return d.window[:n], nil
}
