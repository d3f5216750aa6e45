package tiff

import (
	"encoding/json"
	"encoding/xml"
	"slices"
	"strings"

	"github.com/imgconv/imgconv/internal/picture"
)

func isImageJ(text string) bool { return strings.HasPrefix(text, "ImageJ=") }

func isOME(text string) bool {
	text = strings.TrimSpace(text)
	return strings.HasPrefix(text, "<") && strings.HasSuffix(text, "OME>")
}

// tifffileShape reads the description that tifffile writes, or once wrote.
// The shape is nil where it is not of a file with a directory for each page.
func tifffileShape(text string) (shape []float64, found bool) {
	if old, ok := strings.CutPrefix(text, "shape=("); ok {
		text = `{"shape": [` + strings.TrimRight(old, ",)") + "]}"
	}
	var description struct {
		Shape     []float64
		Truncated bool
	}
	if !strings.HasPrefix(text, "{") || json.Unmarshal([]byte(text), &description) != nil {
		return nil, false
	}
	if description.Truncated {
		return nil, true
	}
	return description.Shape, description.Shape != nil
}

// isOutline reports whether programs would parse a description for the file's shape.
func isOutline(text string) bool {
	_, shaped := tifffileShape(text)
	return shaped || isImageJ(text) || isOME(text)
}

// readOutline keeps the description if it would be true of these pages as [Create] stores them.
func (p *page) readOutline(d *directory, pages int) *picture.Outline {
	h, text := p.header, d.prose(tagDescription)
	o := &picture.Outline{
		Text: text, Width: h.Width, Height: h.Height, Channels: len(h.Channels), Pages: pages, Type: p.sampleType(),
	}
	shape, _ := tifffileShape(text)
	sameLayout := p.planes == 1 && !p.packed()
	if holds := isImageJ(text) || sameLayout && (shapeFits(shape, o) || isOME(text) && omeStandsAlone(text)); !holds {
		return nil
	}
	if resolution, unit := d.resolution(); isImageJ(text) && unit != unitInch {
		o.Resolution = resolution
	}
	return o
}

// shapeFits reports whether a shape covers all the pages, and ends with the axes of one.
func shapeFits(shape []float64, o *picture.Outline) bool {
	isOne := func(length float64) bool { return length == 1 }
	page := slices.DeleteFunc([]float64{float64(o.Height), float64(o.Width), float64(o.Channels)}, isOne)
	axes := slices.DeleteFunc(slices.Clone(shape), isOne)
	leading, pages := len(axes)-len(page), 1.0
	if len(shape) == 0 || leading < 0 || !slices.Equal(axes[leading:], page) {
		return false
	}
	for _, length := range axes[:leading] {
		pages *= length
	}
	return pages == float64(o.Pages)
}

// omeStandsAlone reports whether OME's XML names no file, and no big-endian pixels.
func omeStandsAlone(text string) bool {
	var ome struct {
		BinaryOnly *struct{}
		Pixels     []struct {
			BigEndian bool       `xml:",attr"`
			Files     []struct{} `xml:"TiffData>UUID"`
		} `xml:"Image>Pixels"`
	}
	if xml.Unmarshal([]byte(text), &ome) != nil || ome.BinaryOnly != nil {
		return false
	}
	for _, pixels := range ome.Pixels {
		if pixels.BigEndian || len(pixels.Files) > 0 {
			return false
		}
	}
	return true
}
