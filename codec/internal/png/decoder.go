package png

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/imgconv/imgconv/internal/buffer"
	"github.com/imgconv/imgconv/internal/compress/inflate"
	"github.com/imgconv/imgconv/internal/picture"
	"github.com/imgconv/imgconv/internal/shuffle"
)

// A pass is every so many pixels of every so many rows.
type pass struct{ x, y, across, down int }

var adam7 = []pass{{0, 0, 8, 8}, {4, 0, 8, 8}, {0, 4, 4, 8}, {2, 0, 4, 4}, {0, 2, 2, 4}, {1, 0, 2, 2}, {0, 1, 1, 2}}

// A reader is the stream that a page's decoders share.
type reader struct {
	*file
	data          imageData
	inflater      *inflate.Decoder
	row, previous []byte // stored rows, each after the byte that names its filter
	whole         []byte // an interlaced picture, whose first row ends in the last pass
}

func (r *reader) Header() *picture.Header { return &r.header }
func (r *reader) Access() picture.Access  { return picture.Access{Rows: 1, Sequential: true} }

func (r *reader) NewDecoder(memory *buffer.Set) picture.Decoder {
	return &decoder{r, picture.NewCanvas(&r.header, picture.Interleaved(&r.header), memory)}
}

type decoder struct {
	*reader
	canvas picture.Canvas
}

func (d *decoder) Decode(y, rows int) (picture.Band, error) {
	err := d.fill(y, rows)
	if err == nil && y+rows == d.header.Height {
		err = d.finish()
	}
	switch {
	case err == nil:
		return d.canvas.Band, nil
	case d.data.err != nil:
		return picture.Band{}, d.data.err
	case errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
		return picture.Band{}, fmt.Errorf("%w: the samples are cut short", picture.ErrDamaged)
	}
	return picture.Band{}, fmt.Errorf("%w: %w", picture.ErrDamaged, err)
}

func (d *decoder) fill(y, rows int) error {
	pitch := d.header.RowBytes()
	if y == 0 {
		if err := d.start(); err != nil {
			return err
		}
	}
	if d.Interlace != 0 { // no row is asked for twice, so the caller may have them in place
		d.canvas.Data, d.canvas.Rows = d.whole[y*pitch:][:rows*pitch], rows
		return nil
	}
	d.canvas.Resize(rows)
	for row := range slices.Chunk(d.canvas.Data, pitch) {
		if err := d.readRow(row); err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) start() error {
	r.data, r.inflater = imageData{source: r.source, rest: r.firstData}, new(inflate.Decoder)
	r.inflater.Reset(&r.data)
	if r.Interlace != 0 {
		return r.deinterlace()
	}
	r.startPass(r.header.Width)
	return nil
}

// finish verifies the stream's checksum, and that the file goes on to its end.
func (r *reader) finish() error {
	if _, err := io.Copy(io.Discard, r.inflater); err != nil {
		return err
	}
	for r.data.err == nil && r.data.rest.name != "IEND" {
		r.data.rest, r.data.err = readChunk(r.source, r.data.rest.end())
	}
	return r.data.err
}

func (r *reader) startPass(width int) {
	r.row, r.previous = make([]byte, 1+r.rowBytes(width)), make([]byte, 1+r.rowBytes(width))
}

func (r *reader) deinterlace() error {
	h := &r.header
	pixel := h.PixelBytes()
	r.whole = make([]byte, h.Height*h.RowBytes())
	half := make([]byte, (h.Width+1)/2*pixel)
	for _, p := range adam7 {
		width := (h.Width - p.x + p.across - 1) / p.across
		r.startPass(width)
		for y := p.y; y < h.Height && width > 0; y += p.down {
			pixels, row := half, r.whole[y*h.RowBytes()+p.x*pixel:]
			if p.across == 1 {
				pixels = row
			}
			if err := r.readRow(pixels[:width*pixel]); err != nil {
				return err
			}
			if p.across > 1 {
				shuffle.Stride(row, p.across*pixel, pixels, pixel, pixel, width)
			}
		}
	}
	return nil
}

func (r *reader) readRow(dst []byte) error {
	r.row, r.previous = r.previous, r.row
	if _, err := io.ReadFull(r.inflater, r.row); err != nil {
		return err
	}
	if err := unfilter(r.row[0], r.row[1:], r.previous[1:], r.rowBytes(1)); err != nil {
		return err
	}
	if r.Depth < 8 || r.palette != nil || r.transparency != nil {
		return r.expand(dst, r.row[1:])
	}
	copy(dst, r.row[1:])
	shuffle.Swap(dst, int(r.Depth/8))
	return nil
}

// expand unpacks small samples, and applies the palette and the transparency.
func (f *file) expand(dst, stored []byte) error {
	t, depth, samples := f.header.Channels[0].Type, int(f.Depth), f.samples()
	for i := 0; len(dst) > 0; dst = dst[f.header.PixelBytes():] {
		v, opaque := 0, false
		for s := range samples {
			if v = int(stored[i*depth/8]) >> (-(i + 1) * depth & 7) & (1<<depth - 1); depth == 16 {
				v = int(be.Uint16(stored[2*i:]))
			}
			t.Store(dst[s*t.Size():], float64(v))
			opaque = opaque || f.palette == nil && f.transparency != nil && v != int(be.Uint16(f.transparency[2*s:]))&(1<<depth-1)
			i++
		}
		switch {
		case f.palette != nil:
			if err := f.lookUp(dst, v); err != nil {
				return err
			}
		case opaque:
			t.Store(dst[samples*t.Size():], float64(int(1)<<depth-1))
		case f.transparency != nil:
			t.Store(dst[samples*t.Size():], 0)
		}
	}
	return nil
}

func (f *file) lookUp(pixel []byte, index int) error {
	if index >= len(f.palette)/3 {
		return fmt.Errorf("colour %d of a palette of %d", index, len(f.palette)/3)
	}
	copy(pixel[:3], f.palette[3*index:])
	if index < len(f.transparency) {
		pixel[3] = f.transparency[index]
	} else if f.transparency != nil {
		pixel[3] = 255
	}
	return nil
}
