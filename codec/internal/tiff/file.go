// Package tiff reads and writes TIFF and BigTIFF files, a band of rows at a time.
package tiff

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"sync"

	"github.com/imgconv/imgconv/internal/picture"
)

// Sniff reports whether a file that starts with head is a TIFF, or a camera's
// variant of one, which [Open] refuses by name.
func Sniff(head []byte) bool {
	return hasSignature(head, "II*\x00", "MM\x00*", "II+\x00", "MM\x00+") || hasCameraSignature(head)
}

func hasSignature(head []byte, signatures ...string) bool {
	return len(head) >= 4 && slices.Contains(signatures, string(head[:4]))
}

type file struct {
	*container
	options     picture.ReadOptions
	directories []int64 // the offsets of those that are pages
	slices      int     // how many pages share the only directory, or 0
}

// Open finds the pages of a file.
func Open(source picture.Source, options picture.ReadOptions) (picture.File, error) {
	c, offset, err := openContainer(source)
	if err != nil {
		return nil, err
	}
	if offset == 0 {
		return nil, fmt.Errorf("%w: the file has no directory", picture.ErrDamaged)
	}
	first, err := c.directory(offset)
	if err != nil {
		return nil, err
	}
	if first.isCameraRaw() {
		return nil, picture.ErrCameraRaw
	}
	f := &file{container: c, options: options}
	if f.directories, err = first.pagesBeneath(); err != nil {
		return nil, err
	}
	if err := f.findPages(offset); err != nil {
		return nil, err
	}
	if len(f.directories) == 0 {
		if first.isCameraThumbnail() {
			return nil, picture.ErrCameraRaw
		}
		f.directories = []int64{offset}
	}
	if first.next == 0 && first.isPage() {
		f.slices = first.imageJSlices()
	}
	if f.Pages() > picture.MaxPages {
		return nil, fmt.Errorf("%w: more than %d pages", picture.ErrLimit, picture.MaxPages)
	}
	return f, nil
}

// findPages walks the main chain. A directory that cannot be read counts as a
// page, so that it fails when it is asked for and the others stay readable.
func (f *file) findPages(offset int64) error {
	seen := map[int64]bool{0: true}
	unclaimed := f.source.Size()
	for !seen[offset] && len(f.directories) <= picture.MaxPages {
		seen[offset] = true
		d, err := f.directory(offset)
		if err != nil || d.isPage() {
			f.directories = append(f.directories, offset)
		}
		if d == nil {
			break
		}
		if d.isCameraRaw() {
			return picture.ErrCameraRaw
		}
		if unclaimed -= int64(len(d.entries)); unclaimed < 0 {
			return fmt.Errorf("%w: the directory at offset %d overlaps others", picture.ErrDamaged, offset)
		}
		offset = d.next
	}
	return nil
}

func (d *directory) isPage() bool {
	return d.integer(tagNewSubfileType, 0)&(subfileReduced|subfileMask) == 0 &&
		d.integer(tagSubfileType, 0) != oldSubfileReduced &&
		d.integer(tagPhotometric, 0) != photometricMask
}

var imageJCount = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\nimages=(\d+)`) })

// imageJSlices counts the pictures that ImageJ put end to end after this one's start.
func (d *directory) imageJSlices() int {
	text := d.text(tagDescription)
	if !isImageJ(text) || d.integer(tagCompression, compressionNone) != compressionNone {
		return 0
	}
	match := imageJCount().FindStringSubmatch(text)
	if match == nil {
		return 0
	}
	count, _ := strconv.Atoi(match[1]) // too many digits give the largest int
	return count
}

func (f *file) Pages() int { return max(len(f.directories), f.slices) }

func (f *file) Page(index int) (picture.Reader, error) {
	if index < 0 || index >= f.Pages() {
		return nil, fmt.Errorf("there is no page %d: the file has %d", index, f.Pages())
	}
	slice := 0
	if f.slices > 0 {
		index, slice = 0, index
	}
	d, err := f.directory(f.directories[index])
	if err != nil {
		return nil, err
	}
	r, err := f.openPage(d, slice)
	if d.err != nil {
		// Any other complaint may only follow from this one.
		return nil, d.err
	}
	return r, err
}

func (f *file) openPage(d *directory, slice int) (picture.Reader, error) {
	p, err := readPage(d, slice)
	if err != nil {
		return nil, err
	}
	p.header.Outline = p.readOutline(d, f.Pages())
	r, err := interpret(p, d, f.options)
	if err == nil && p.compression != nil && picture.Outsized(p.source, r.Header()) {
		err = p.rehearse()
	}
	return r, err
}

// WrittenByImgconv reports whether source is a TIFF that [Create] wrote, or the start of one.
func WrittenByImgconv(source picture.Source) bool {
	var head [dataStart]byte
	return picture.ReadAt(source, head[:], 0) == nil && Sniff(head[:]) && string(head[markStart:]) == mark
}
