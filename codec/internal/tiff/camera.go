package tiff

import (
	"slices"

	"github.com/imgconv/imgconv/internal/picture"
)

// A camera has a few pictures beneath its thumbnail, so no more are looked at.
const maxSubdirectories = 16

// cameraCompressions are those of Kodak, Sony, Epson, Samsung, Panasonic, Nikon and Pentax.
var cameraCompressions = []int64{262, 32767, 32769, 32770, 32772, 32867, 34316, 34713, 65000, 65535}

// hasCameraSignature knows the raw files of Olympus and Panasonic.
func hasCameraSignature(head []byte) bool {
	return hasSignature(head, "IIRO", "IIRS", "MMOR", "IIU\x00")
}

// hasCameraMark knows what Canon and Phase One put after a TIFF's header.
func hasCameraMark(after []byte) bool {
	return string(after[:3]) == "CR\x02" || hasSignature(after, "IIII", "MMMM") &&
		(string(after[5:8]) == "waR" || string(after[4:7]) == "Raw")
}

// isCameraRaw knows a sensor's data, and the first directory of a DNG.
func (d *directory) isCameraRaw() bool {
	photometric := d.integer(tagPhotometric, 0)
	return photometric == photometricCFA || photometric == photometricLinearRaw ||
		d.has(tagDNGVersion) || d.has(tagCFAPattern) ||
		slices.Contains(cameraCompressions, d.integer(tagCompression, compressionNone))
}

// pagesBeneath returns the pictures that a thumbnail stands for, which is how
// scanners write TIFF/EP. Beneath a page there are only overviews and layers.
func (d *directory) pagesBeneath() (pages []int64, err error) {
	offsets := d.integers(tagSubdirectories)
	for i := range min(offsets.len(), maxSubdirectories) {
		child, err := d.directory(offsets.at(i))
		switch {
		case err != nil && !d.isPage():
			return nil, err
		case err != nil:
		case child.isCameraRaw():
			return nil, picture.ErrCameraRaw
		case !d.isPage() && child.isPage() && child.has(tagWidth):
			pages = append(pages, child.offset)
		}
	}
	return pages, nil
}

// isCameraThumbnail tells, of a file with no page, whether its picture is kept
// in some maker's own way. Otherwise it is an overview that was saved alone.
func (d *directory) isCameraThumbnail() bool { return d.has(tagMake) }
