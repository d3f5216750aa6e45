package tiff

import (
	"fmt"

	"github.com/imgconv/imgconv/internal/picture"
)

// isFullMask tells, of a directory that is no page, whether it masks one and not an overview.
func (d *directory) isFullMask() bool {
	return d.integer(tagNewSubfileType, 0)&subfileReduced == 0 && d.integer(tagSubfileType, 0) != oldSubfileReduced
}

// noteMask says in a page's header that it has a mask, or why that is not read.
func (f *file) noteMask(h *picture.Header, offset int64) error {
	d, err := f.directory(offset)
	if err != nil {
		return err
	}
	switch {
	case d.integer(tagWidth, 0) != int64(h.Width) || d.integer(tagHeight, 0) != int64(h.Height):
		h.Warnings = append(h.Warnings, "the mask is left out: it has another size than the picture")
	case d.integer(tagSamplesPerPixel, 1) != 1 || d.integer(tagBitsPerSample, 1) > 8 ||
		d.integer(tagSampleFormat, formatUnsigned) != formatUnsigned:
		h.Warnings = append(h.Warnings, "the mask is left out: it is not one unsigned channel of 1 to 8 bits")
	default:
		h.Masked = true
	}
	return nil
}

// Mask implements [picture.Masker].
func (f *file) Mask(index int) (picture.Reader, error) {
	run, err := f.run(index)
	if err != nil {
		return nil, err
	}
	if run.maskOffset == 0 {
		return nil, fmt.Errorf("page %d has no mask", index)
	}
	mask, err := f.openDirectory(run.maskOffset, func(d *directory) (picture.Reader, error) {
		p, err := readPage(d)
		if err != nil {
			return nil, err
		}
		p.header.Nodata = nil // so that the blocks that a sparse mask leaves out are 0
		return p, p.rehearseIfOutsized(p.header)
	})
	if err != nil {
		return nil, fmt.Errorf("the mask: %w", err)
	}
	return mask, nil
}
