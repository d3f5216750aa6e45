package tiff

import (
	"bytes"
	"fmt"
	"io"
	"sort"

	"golang.org/x/image/ccitt"

	"github.com/imgconv/imgconv/internal/picture"
)

const (
	// A bit can stand for a whole row, so the width bounds what a few bytes can claim.
	maxFaxWidth = 1 << 16

	endOfLineBits = 12 // eleven zeros and a one
)

// The ccitt package gives white as 1, and TIFF stores a white run as zeros.
var faxOptions = &ccitt.Options{Invert: true}

func checkFax(p *page, d *directory) error {
	const twoDimensional = 1
	switch {
	case p.depth != 1 || p.samples != 1:
		return fmt.Errorf("%w: %s with %d %d-bit samples a pixel", picture.ErrUnsupported, p.compression.name, p.samples, p.depth)
	case p.blockWidth > maxFaxWidth:
		return fmt.Errorf("%w: %s with rows of %d pixels", picture.ErrUnsupported, p.compression.name, p.blockWidth)
	case d.integer(tagCompression, 0) == compressionFax3 && d.integer(tagFax3Options, 0)&twoDimensional != 0:
		return fmt.Errorf("%w: two-dimensional %s", picture.ErrUnsupported, p.compression.name)
	}
	return nil
}

func openFax4(p *page, src byteSource) (io.Reader, error) {
	return ccitt.NewReader(src, ccitt.MSB, ccitt.Group4, p.blockWidth, p.blockHeight, faxOptions), nil
}

// decodeFaxRow decodes an end-of-line code and one row of runs. The ccitt
// package knows neither fill bits nor rows with no such code, so it gets each row alone.
func decodeFaxRow(row, line []byte, width int) error {
	_, err := io.ReadFull(ccitt.NewReader(bytes.NewReader(line), ccitt.MSB, ccitt.Group3, width, 1, faxOptions), row)
	return err
}

// faxLine appends an end-of-line code and the bits of data from start to end.
func faxLine(line, data []byte, start, end int) []byte {
	line = append(line, 0, 1<<(16-endOfLineBits))
	for from, to := start, endOfLineBits; from < end; from, to = from+1, to+1 {
		if to%8 == 0 {
			line = append(line, 0)
		}
		line[to/8] |= bitAt(data, from) << (7 - to%8)
	}
	return line
}

func bitAt(data []byte, i int) byte { return data[i/8] >> (7 - i%8) & 1 }

// afterEndOfLine gives the position after the next end-of-line code, or the end.
func afterEndOfLine(data []byte, at int) int {
	for zeros := 0; at < 8*len(data); at++ {
		switch {
		case bitAt(data, at) == 0:
			zeros++
		case zeros >= endOfLineBits-1:
			return at + 1
		default:
			zeros = 0
		}
	}
	return at
}

func openFax3(p *page, src byteSource) (io.Reader, error) {
	data, err := io.ReadAll(src)
	var line []byte
	end := afterEndOfLine(data, 0)
	return newRowReader(p, func(row []byte) error {
		start := end
		end = afterEndOfLine(data, start)
		line = faxLine(line[:0], data, start, end)
		return decodeFaxRow(row, line, p.blockWidth)
	}), err
}

// openFaxRuns reads rows that each start on a byte. Nothing marks a row's end,
// so it is the fewest bytes that decode.
func openFaxRuns(p *page, src byteSource) (io.Reader, error) {
	data, err := io.ReadAll(src)
	var line []byte
	return newRowReader(p, func(row []byte) error {
		decode := func(size int) error {
			// Only zeros pad the line, and no code is all zeros, but they could complete one.
			line = faxLine(line[:0], data, 0, 8*size)
			if err := decodeFaxRow(row, line, p.blockWidth); err != nil {
				return err
			}
			line[len(line)-1] |= 1<<(16-endOfLineBits) - 1
			return decodeFaxRow(row, line, p.blockWidth)
		}
		most := min(len(data), p.blockWidth+2) // no run takes a byte a pixel
		size := sort.Search(most, func(size int) bool { return decode(size) == nil })
		err := decode(size)
		data = data[size:]
		return err
	}), err
}
