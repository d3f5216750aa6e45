package tiff

import (
	"bufio"
	"errors"
	"fmt"
	"io"

	"github.com/imgconv/imgconv/internal/picture"
)

const (
	streamInputBytes = 64 << 10
	pieceBytes       = 1 << 20 // of a tile, decoded at once
)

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
	readers []blockReader // one for each column of blocks in each plane
	next    int           // row
	err     error
}

// A pieceDecoder takes only the rows that it is asked for from blocks that are
// too large to hold. If they are compressed, it streams them.
type pieceDecoder struct {
	rowBuffer
	piece []byte
}

func (d *pieceDecoder) Decode(y, rows int) (band picture.Band, err error) {
	s := d.streams
	switch {
	case s == nil:
		return d.decodeRows(y, rows, d.readRows)
	case s.err != nil:
		return band, s.err
	case y != s.next:
		return band, fmt.Errorf("row %d was asked of a stream that is at row %d", y, s.next)
	case s.readers == nil:
		s.readers = make([]blockReader, d.planes*d.across)
	}
	band, s.err = d.decodeRows(y, rows, d.readRows)
	s.next += rows
	return band, s.err
}

func (d *pieceDecoder) readRows(dst []byte, plane, y int) error {
	for len(dst) > 0 {
		row := y / d.blockHeight
		rows := min(d.blockRows(row)-y%d.blockHeight, len(dst)/d.rowBytes(), max(pieceBytes/d.blockRowBytes(), 1))
		for column := range d.across {
			err := d.place(dst[:rows*d.rowBytes()], &d.piece, column, func(piece []byte) error {
				return d.readPiece(piece, plane, column, y)
			})
			if err != nil {
				return d.blockError(d.block(plane, row, column), err)
			}
		}
		dst, y = dst[rows*d.rowBytes():], y+rows
	}
	return nil
}

// readPiece fills dst with rows of one block, from the picture's row y on.
func (d *pieceDecoder) readPiece(dst []byte, plane, column, y int) error {
	row, done := y/d.blockHeight, y%d.blockHeight
	block := d.block(plane, row, column)
	return d.decodeBlock(dst, block, func(stored []byte) error {
		if d.compression == nil {
			offset, _ := d.extent(block)
			return picture.ReadAt(d.blocks, stored, offset+int64(done)*int64(d.storedRowBytes()))
		}
		reader := &d.streams.readers[plane*d.across+column]
		if done == 0 {
			if err := reader.open(d.page, block); err != nil {
				return err
			}
		}
		return reader.read(stored, done+len(dst)/d.blockRowBytes() == d.blockRows(row))
	})
}
