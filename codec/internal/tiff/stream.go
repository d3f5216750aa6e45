package tiff

import (
	"bufio"
	"errors"
	"fmt"
	"io"

	"github.com/imgconv/imgconv/internal/picture"
)

const streamInputBytes = 64 << 10

// A blockReader decompresses blocks, each at once or a piece at a time.
type blockReader struct {
	decompressor decompressor
	stored       storedBytes
	input        *bufio.Reader
}

func (r *blockReader) prepare(p *page) {
	if r.decompressor == nil {
		r.decompressor = p.compression.newDecompressor(p)
	}
}

func (r *blockReader) decompress(p *page, dst, src []byte) error {
	r.prepare(p)
	return r.explain(r.decompressor.decompress(dst, src))
}

func (r *blockReader) open(p *page, block int) error {
	r.prepare(p)
	if r.input == nil {
		r.input = bufio.NewReaderSize(nil, streamInputBytes)
	}
	offset, size := p.extent(block)
	r.stored = storedBytes{source: p.blocks, offset: offset, left: size}
	r.input.Reset(&r.stored)
	return r.explain(r.decompressor.start(r.input))
}

// read fills dst from the open block; last says that no more is wanted of it.
func (r *blockReader) read(dst []byte, last bool) error {
	_, err := io.ReadFull(r.decompressor, dst)
	if err == nil && last {
		err = r.decompressor.finish()
	}
	return r.explain(err)
}

// explain tells a file that could not be read from one that is damaged.
func (r *blockReader) explain(err error) error {
	switch {
	case err == nil:
		return nil
	case r.stored.err != nil:
		return r.stored.err
	case errors.Is(err, picture.ErrUnsupported), errors.Is(err, picture.ErrDamaged):
		return err
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return fmt.Errorf("%w: its compressed data end too soon", picture.ErrDamaged)
	}
	return fmt.Errorf("%w: %w", picture.ErrDamaged, err)
}

// storedBytes reads one block's part of the file, and remembers a failure.
type storedBytes struct {
	source       picture.Source
	offset, left int64
	err          error
}

func (s *storedBytes) Read(b []byte) (int, error) {
	if s.left == 0 {
		return 0, io.EOF
	}
	n := min(int64(len(b)), s.left)
	if s.err = picture.ReadAt(s.source, b[:n], s.offset); s.err != nil {
		return 0, s.err
	}
	s.offset, s.left = s.offset+n, s.left-n
	return int(n), nil
}

// streams is the position that the decoders of a sequential page share.
type streams struct {
	readers []blockReader // one for each plane
	next    int           // row
	err     error
}

// A streamDecoder reads compressed strips that are too large to hold.
type streamDecoder struct{ rowBuffer }

func (d *streamDecoder) Decode(y, rows int) (band picture.Band, err error) {
	s := d.streams
	switch {
	case s.err != nil:
		return band, s.err
	case y != s.next:
		return band, fmt.Errorf("row %d was asked of a stream that is at row %d", y, s.next)
	case s.readers == nil:
		s.readers = make([]blockReader, d.planes)
	}
	band, s.err = d.decodeRows(y, rows, d.readRows)
	s.next += rows
	return band, s.err
}

func (d *streamDecoder) readRows(dst []byte, plane, y int) error {
	reader := &d.streams.readers[plane]
	for len(dst) > 0 {
		row, done := y/d.blockHeight, y%d.blockHeight
		block, left := d.block(plane, row, 0), d.blockRows(row)-done
		if done == 0 {
			if err := reader.open(d.page, block); err != nil {
				return d.blockError(block, err)
			}
		}
		rows := min(left, len(dst)/d.storedRowBytes())
		if err := reader.read(dst[:rows*d.storedRowBytes()], rows == left); err != nil {
			return d.blockError(block, err)
		}
		dst, y = dst[rows*d.storedRowBytes():], y+rows
	}
	return nil
}
