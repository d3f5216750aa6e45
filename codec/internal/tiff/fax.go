package tiff

import (
	"fmt"
	"io"

	"github.com/imgconv/imgconv/codec/internal/fax"
	"github.com/imgconv/imgconv/internal/picture"
)

// A bit can stand for a whole row, so the width bounds what a few bytes can claim.
const maxFaxWidth = 1 << 16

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

func openingFax(readRow func(*fax.Decoder, []byte) error) func(*page) decompressor {
	return opening(func(p *page, src byteSource) (io.Reader, error) {
		d := fax.NewDecoder(src, p.blockWidth)
		return newRowReader(p, func(row []byte) error { return readRow(d, row) }), nil
	})
}
