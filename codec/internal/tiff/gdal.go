package tiff

import (
	"encoding/xml"
	"html"
	"slices"
	"strconv"
	"strings"

	"github.com/imgconv/imgconv/internal/picture"
)

type gdalMetadata struct {
	XMLName xml.Name   `xml:"GDALMetadata"`
	Items   []gdalItem `xml:"Item"`
}

type gdalItem struct {
	Name   string `xml:"name,attr"`
	Sample string `xml:"sample,attr"`
	Role   string `xml:"role,attr"`
	// GDAL escapes the value once more than XML asks.
	Value string `xml:",chardata"`
}

// A gdalBand is what GDAL's metadata says of a channel.
type gdalBand struct {
	picture.Calibration
	colour string
}

type gdalRole struct {
	name  string
	value *string
}

func (b *gdalBand) roles() []gdalRole {
	return []gdalRole{{"offset", &b.Offset}, {"scale", &b.Scale}, {"unittype", &b.Unit}, {"colorinterp", &b.colour}}
}

var gdalColourNames = map[string]string{"R": "Red", "G": "Green", "B": "Blue", picture.AlphaName: "Alpha"}

// readGDALBands gives a band for each channel. Malformed XML says nothing of any.
func readGDALBands(text string, count int) []gdalBand {
	bands := make([]gdalBand, count)
	var metadata gdalMetadata
	if text == "" || xml.Unmarshal([]byte(text), &metadata) != nil {
		return bands
	}
	for _, item := range metadata.Items {
		i, err := strconv.Atoi(item.Sample)
		if err != nil || i < 0 || i >= count {
			continue
		}
		for _, role := range bands[i].roles() {
			if strings.EqualFold(role.name, item.Role) {
				*role.value = html.UnescapeString(item.Value)
			}
		}
	}
	return bands
}

// gdalColours orders R, G and B as GDAL's metadata does, if it places all three first.
func gdalColours(bands []gdalBand) []string {
	names := make([]string, len(picture.RGB))
	for _, name := range picture.RGB {
		i := slices.IndexFunc(bands[:len(names)], func(b gdalBand) bool { return b.colour == gdalColourNames[name] })
		if i < 0 {
			return picture.RGB
		}
		names[i] = name
	}
	return names
}

// gdalText gives the channels' calibration, and the colours that no other tag names.
func gdalText(h *picture.Header) string {
	photometric, _ := choosePhotometric(h)
	namesColours := photometric == photometricGrey && (h.Channels[0].Name == picture.AlphaName ||
		slices.ContainsFunc(picture.RGB, func(name string) bool { return h.Index(name) >= 0 }))
	var metadata gdalMetadata
	for i, c := range h.Channels {
		band := gdalBand{Calibration: c.Calibration}
		if namesColours {
			band.colour = gdalColourNames[c.Name]
		}
		for _, role := range band.roles() {
			if value := html.EscapeString(asProse(*role.value)); value != "" {
				metadata.Items = append(metadata.Items, gdalItem{strings.ToUpper(role.name), strconv.Itoa(i), role.name, value})
			}
		}
	}
	if len(metadata.Items) == 0 {
		return ""
	}
	text, _ := xml.MarshalIndent(metadata, "", "  ") // strings cannot fail
	return string(text)
}
