package tiff

import (
	"errors"
	"fmt"
	"io"

	"github.com/imgconv/imgconv/internal/picture"
)

const (
	// A bit can stand for a whole row, so the width bounds what a few bytes can claim.
	maxFaxWidth = 1 << 16

	endOfLineZeros = 11 // and then a one
)

var errFaxRow = errors.New("the runs of a fax row do not add up to its width")

func checkFax(p *page, d *directory) error {
	const twoDimensional = 1
	switch {
	case p.depth != 1 || p.samples != 1:
		return fmt.Errorf("%w: %s with %d %d-bit samples a pixel", picture.ErrUnsupported, p.compression.name, p.samples, p.depth)
	case p.blockWidth > maxFaxWidth:
		return fmt.Errorf("%w: %s with rows of %d pixels", picture.ErrUnsupported, p.compression.name, p.blockWidth)
	}
	p.faxTagsRows = d.integer(tagCompression, 0) == compressionFax3 && d.integer(tagFax3Options, 0)&twoDimensional != 0
	return nil
}

// A faxDecoder holds a row as the positions at which its colour changes. A row
// starts white, so the changes at even indexes are to black.
type faxDecoder struct {
	bitReader
	faxTables
	width          int
	changes, above []int
}

func openFax(p *page, src byteSource, readRow func(*faxDecoder) error) (io.Reader, error) {
	data, err := io.ReadAll(src)
	f := &faxDecoder{bitReader: bitReader{data: data}, faxTables: sharedFaxTables(), width: p.blockWidth}
	return newRowReader(p, func(row []byte) error {
		f.above, f.changes = f.changes, f.above[:0]
		if err := readRow(f); err != nil {
			return err
		}
		f.paint(row)
		return nil
	}), err
}

// openFaxRuns reads one-dimensional rows that each start on a byte.
func openFaxRuns(p *page, src byteSource) (io.Reader, error) {
	return openFax(p, src, func(f *faxDecoder) error {
		f.at = ceilDiv(f.at, 8) * 8
		return f.readRuns()
	})
}

func openFax3(p *page, src byteSource) (io.Reader, error) {
	readRow := func(f *faxDecoder) error {
		if p.faxTagsRows && f.take(1) == 0 {
			return f.readModes()
		}
		return f.readRuns()
	}
	marked := true
	return openFax(p, src, func(f *faxDecoder) error {
		// Some writers leave out the end-of-line codes, and so start with a row.
		if f.at == 0 {
			if marked = readRow(f) != nil; !marked {
				return nil
			}
			f.at, f.changes = 0, f.changes[:0]
		}
		if marked || f.peek(endOfLineZeros) == 0 {
			f.skipEndOfLine()
		}
		return readRow(f)
	})
}

func openFax4(p *page, src byteSource) (io.Reader, error) {
	return openFax(p, src, (*faxDecoder).readModes)
}

// skipEndOfLine passes the next end-of-line code, with any fill before it.
func (f *faxDecoder) skipEndOfLine() {
	for zeros := 0; f.left() > 0; {
		switch {
		case f.take(1) == 0:
			zeros++
		case zeros >= endOfLineZeros:
			return
		default:
			zeros = 0
		}
	}
}

// code returns the position of the next code in the table's list.
func (f *faxDecoder) code(table *faxTable) (int, error) {
	entry := table[f.peek(longestFaxCode)]
	f.at += int(entry.length)
	switch {
	case f.left() < 0, entry.length == 0 && f.left() < longestFaxCode:
		return 0, io.ErrUnexpectedEOF
	case entry.length == 0:
		return 0, errFaxRow
	}
	return int(entry.position), nil
}

// change notes the end of a run that starts at from. A run of no pixels stays among
// the changes, since the encoders that write one code the next row against it.
func (f *faxDecoder) change(from, to int) error {
	if to < from || to > f.width || len(f.changes) > 2*f.width {
		return errFaxRow
	}
	f.changes = append(f.changes, to)
	return nil
}

// readRun reads a run that starts at from, and returns its end.
func (f *faxDecoder) readRun(from int) (int, error) {
	for to := from; to <= f.width; {
		position, err := f.code(f.runs[len(f.changes)%2])
		if err != nil {
			return 0, err
		}
		if position < makeUpRun {
			return to + position, f.change(from, to+position)
		}
		to += (position - makeUpRun + 1) * makeUpRun
	}
	return 0, errFaxRow
}

// readRuns reads a one-dimensional row.
func (f *faxDecoder) readRuns() (err error) {
	for x := 0; x < f.width && err == nil; {
		x, err = f.readRun(x)
	}
	return err
}

// readModes reads a two-dimensional row, which is coded against the one above.
func (f *faxDecoder) readModes() error {
	changeAbove := func(i int) int {
		if i < len(f.above) {
			return f.above[i]
		}
		return f.width
	}
	for x, passed := -1, 0; x < f.width; {
		for changeAbove(passed) <= x {
			passed++
		}
		// This is T.4's b1: the next change above that is away from the present colour.
		next := passed + (passed+len(f.changes))%2
		mode, err := f.code(f.modes)
		switch from := max(x, 0); {
		case err != nil:
		case mode == modeExtension:
			err = fmt.Errorf("%w: the uncompressed mode of fax coding", picture.ErrUnsupported)
		case mode == modePass:
			x = changeAbove(next + 1)
		case mode == modeHorizontal:
			if x, err = f.readRun(from); err == nil {
				x, err = f.readRun(x)
			}
		default:
			x = changeAbove(next) + mode - modeStraightDown
			err = f.change(from, x)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// paint sets the bits of the black runs.
func (f *faxDecoder) paint(row []byte) {
	clear(row)
	for i := 0; i < len(f.changes); i += 2 {
		end := f.width
		if i+1 < len(f.changes) {
			end = f.changes[i+1]
		}
		for x := f.changes[i]; x < end; {
			count := min(8-x%8, end-x)
			row[x/8] |= byte(0xff) << (8 - count) >> (x % 8)
			x += count
		}
	}
}
