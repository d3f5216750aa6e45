package picture

import (
	"image"

	"github.com/imgconv/imgconv/internal/sample"
)

// Metadata is what a file says of a picture besides its samples. A writer stores
// what its format has a place for.
type Metadata struct {
	Caption
	Geo *Geo
	// RPC is the 92 numbers of TIFF's tag 50844: rational polynomials that take a
	// place on the ground to a row and a column.
	RPC []float64
	ICC []byte
	// PNGColour is what a PNG says of its colour space, besides a profile.
	PNGColour PNGColour
	// Outline is a description that programs parse to learn the file's shape.
	Outline *Outline

	// Windows is set for an EXR.
	Windows *Windows
	// Attributes are an EXR's, but for those of storage, the windows, and those
	// that other fields stand for. On writing they take the place of such fields.
	Attributes []Attribute

	// Record is what imgconv noted of the source, as JSON. Formats pass it as it is.
	// An EXR stores it as it is when the writer is closed; its length cannot change.
	Record []byte
	// Fingerprint is a hash, in hexadecimal, of the options that made the file.
	Fingerprint string
}

// Caption is the metadata that most formats share. Text is in UTF-8 if it was.
type Caption struct {
	Artist      string `json:"artist,omitempty"`
	Copyright   string `json:"copyright,omitempty"`
	Date        string `json:"date,omitempty"` // YYYY:MM:DD hh:mm:ss, in TIFF and EXR alike
	Description string `json:"description,omitempty"`
	// The resolution is in pixels an inch, and 0 if it is not known.
	XResolution float64 `json:"xResolution,omitempty"`
	YResolution float64 `json:"yResolution,omitempty"`
	// PixelAspect is a pixel's width over its height, and 0 if it is square or not
	// known. Where there is a resolution, it is YResolution / XResolution.
	PixelAspect float64 `json:"pixelAspect,omitempty"`
}

// PNGColour holds the data of PNG's colour chunks as it is stored. A chunk that is
// absent, or has the wrong size, is empty.
type PNGColour struct {
	CICP string // 4 bytes
	SRGB string // 1 byte
	GAMA string // 4 bytes
	CHRM string // 32 bytes
}

// Calibration is GDAL's scale, offset and unit of a channel, as its text. It is
// carried and never applied.
type Calibration struct {
	Scale  string `json:"scale,omitempty"`
	Offset string `json:"offset,omitempty"`
	Unit   string `json:"unit,omitempty"`
}

// An Outline is an ImageJ, OME or tifffile description, with the shape of the
// interleaved TIFF that it is true of.
type Outline struct {
	Text     string      `json:"text"`
	Width    int         `json:"width"`
	Height   int         `json:"height"`
	Channels int         `json:"channels"`
	Pages    int         `json:"pages"`
	Type     sample.Type `json:"type"`
	// Resolution is the TIFF's where it has no unit, since ImageJ names that here.
	Resolution [2]float64 `json:"resolution"`
}

// Describes reports whether the outline is true of a file of such pages.
func (o *Outline) Describes(h *Header, pages int) bool {
	return o != nil && o.Width == h.Width && o.Height == h.Height && o.Channels == len(h.Channels) &&
		o.Pages == pages && o.Type == h.Channels[0].Type
}

// Windows place an EXR's samples. Like any [image.Rectangle], and unlike in the
// file, they end before their Max.
type Windows struct {
	Data    image.Rectangle // has the header's size
	Display image.Rectangle
}

// An Attribute is one of an EXR's, as it is stored.
type Attribute struct {
	Name, Type string
	Value      []byte
}

// PreviewName is the attribute that holds a small picture of the samples.
const PreviewName = "preview"

const chromaticities = "chromaticities"

// Chromaticities is the attribute that says that samples are linear, with the x
// and y of red, green, blue and white.
func Chromaticities(numbers [8]float32) Attribute {
	return Attribute{chromaticities, chromaticities, sample.Bytes(numbers[:])}
}

// Chromaticities returns the numbers of that attribute.
func (m *Metadata) Chromaticities() (numbers [8]float32, ok bool) {
	for _, a := range m.Attributes {
		if a.Name == chromaticities && len(a.Value) == len(numbers)*sample.F32.Size() {
			return [8]float32(sample.View[float32](a.Value)), true
		}
	}
	return numbers, false
}
