// Package fax decodes the bilevel rows of ITU-T T.4 and T.6. It keeps a row as
// the places where its colour changes, so a wide row of few codes takes little time.
package fax

import (
	"errors"
	"fmt"
	"io"
	"slices"
)

// A Decoder reads the rows of one block. Each method for a row fills it with a
// bit a pixel, 1 for black, and gives io.EOF if the data end within it.
type Decoder struct {
	*tables
	src   io.ByteReader
	width int

	current byte
	unread  int // of its bits

	// Places where the colour changes, in rising order. A row starts white.
	above, changes []int
}

// NewDecoder reads rows of that many pixels from src.
func NewDecoder(src io.ByteReader, width int) *Decoder {
	return &Decoder{tables: sharedTables(), src: src, width: width}
}

// AlignedRow decodes runs that start on a byte.
func (d *Decoder) AlignedRow(row []byte) error {
	d.unread = 0
	return d.rowOfRuns(row)
}

// Group3Row decodes the runs that follow the next end-of-line code.
func (d *Decoder) Group3Row(row []byte) error {
	const endOfLineZeros = 11 // or more, and then a one
	for zeros := 0; ; {
		bit, err := d.readBit()
		switch {
		case err != nil:
			return err
		case bit == 0:
			zeros++
		case zeros >= endOfLineZeros:
			return d.rowOfRuns(row)
		default:
			zeros = 0
		}
	}
}

// Group4Row decodes a row that is told by how it differs from the one above.
func (d *Decoder) Group4Row(row []byte) (err error) {
	for x := -1; x < d.width; { // before the first pixel, which may itself be a change
		if x, err = d.readMode(x); err != nil {
			return err
		}
	}
	d.finishRow(row)
	return nil
}

func (d *Decoder) rowOfRuns(row []byte) (err error) {
	for x := 0; x < d.width; {
		if x, err = d.readRun(x); err != nil {
			return err
		}
	}
	d.finishRow(row)
	return nil
}

// readMode takes one step on from x, and returns where it ends.
func (d *Decoder) readMode(x int) (int, error) {
	mode, err := d.readCode(&d.modes)
	if err != nil {
		return 0, err
	}
	// The next change above that goes the same way as the next one here will.
	next, _ := slices.BinarySearch(d.above, x+1)
	next += (next + d.colour()) % 2
	switch x = max(x, 0); mode {
	case passMode:
		return d.changeAbove(next + 1), nil
	case horizontalMode:
		if x, err = d.readRun(x); err != nil {
			return 0, err
		}
		return d.readRun(x)
	}
	end := d.changeAbove(next) + mode - straightDown
	return end, d.endRun(x, end)
}

func (d *Decoder) changeAbove(i int) int {
	if i < len(d.above) {
		return d.above[i]
	}
	return d.width
}

// readRun returns the end of the run that starts at x.
func (d *Decoder) readRun(x int) (int, error) {
	for end := x; ; {
		code, err := d.readCode(&d.runs[d.colour()])
		if err != nil {
			return 0, err
		}
		if code < runUnit {
			return end + code, d.endRun(x, end+code)
		}
		end += (code - runUnit + 1) * runUnit
	}
}

func (d *Decoder) colour() int { return len(d.changes) % 2 }

func (d *Decoder) endRun(start, end int) error {
	switch last := len(d.changes) - 1; {
	case end < start || end > d.width:
		return fmt.Errorf("a fax run goes from pixel %d to %d in a row of %d", start, end, d.width)
	case last >= 0 && d.changes[last] == end: // an empty run joins its neighbours
		d.changes = d.changes[:last]
	default:
		d.changes = append(d.changes, end)
	}
	return nil
}

func (d *Decoder) finishRow(row []byte) {
	d.above, d.changes = d.changes, d.above[:0]
	clear(row)
	for i := 0; i < len(d.above); i += 2 {
		blacken(row, d.above[i], d.changeAbove(i+1))
	}
}

func blacken(row []byte, start, end int) {
	if start == end {
		return
	}
	span := row[start/8 : (end+7)/8]
	before := span[0]
	for i := range span {
		span[i] = 0xff
	}
	span[0] = before | 0xff>>(start%8)
	span[len(span)-1] &= 0xff << (-end & 7)
}

// readCode returns the next code's place in the table's list.
func (d *Decoder) readCode(t *table) (int, error) {
	for index := 1; index < len(t)/2; {
		bit, err := d.readBit()
		if err != nil {
			return 0, err
		}
		if index = index<<1 | bit; t[index] != 0 {
			return int(t[index]) - 1, nil
		}
	}
	return 0, errors.New("a fax row has an unknown code, or ends too soon")
}

func (d *Decoder) readBit() (_ int, err error) {
	if d.unread == 0 {
		if d.current, err = d.src.ReadByte(); err != nil {
			return 0, err
		}
		d.unread = 8
	}
	d.unread--
	return int(d.current >> d.unread & 1), nil
}
