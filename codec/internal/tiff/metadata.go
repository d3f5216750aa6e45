package tiff

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/imgconv/imgconv/internal/picture"
	"github.com/imgconv/imgconv/internal/sample"
)

const (
	software           = "imgconv"
	centimetresPerInch = 2.54
	rpcNumbers         = 92
)

var ownSoftware = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^` + software + ` ([0-9a-f]+)$`) })

// asProse ends text at a NUL, and takes it for Latin-1 unless it is UTF-8.
func asProse(text string) string {
	text, _, _ = strings.Cut(text, "\x00")
	if utf8.ValidString(text) {
		return text
	}
	letters := make([]rune, len(text))
	for i := range letters {
		letters[i] = rune(text[i])
	}
	return string(letters)
}

// prose is the text of a tag that a picture can do without.
func (d *directory) prose(t tag) string { return asProse(d.lenient().text(t)) }

func proseField(t tag, text string) field { return textField(t, asProse(text)) }

// resolution is in pixels a unit, and 0 unless both directions are known.
func (d *directory) resolution() (resolution [2]float64, unit int64) {
	d = d.lenient()
	if x, y := d.rationals(tagXResolution, 0)[0], d.rationals(tagYResolution, 0)[0]; x > 0 && y > 0 {
		resolution = [2]float64{x, y}
	}
	return resolution, d.integer(tagResolutionUnit, unitInch)
}

func readMetadata(d *directory) picture.Metadata {
	m := picture.Metadata{
		Caption: picture.Caption{Artist: d.prose(tagArtist), Copyright: d.prose(tagCopyright), Date: d.prose(tagDate)},
		Geo:     readGeo(d),
	}
	if numbers := array[float64](d.lenient(), tagRPC, typeDouble); len(numbers) == rpcNumbers {
		m.RPC = numbers
	}
	resolution, unit := d.resolution()
	if resolution[0] != resolution[1] {
		m.PixelAspect = resolution[1] / resolution[0]
	}
	switch unit {
	case unitInch:
		m.XResolution, m.YResolution = resolution[0], resolution[1]
	case unitCentimetre:
		m.XResolution, m.YResolution = resolution[0]*centimetresPerInch, resolution[1]*centimetresPerInch
	}
	if profile, _ := d.lenient().field(tagICC, typeUndefined, typeByte); len(profile) > 0 {
		m.ICC = profile
	}
	if text := d.prose(tagSoftware); strings.HasPrefix(text, software) {
		if match := ownSoftware().FindStringSubmatch(text); match != nil {
			m.Fingerprint = match[1]
		}
	}
	return m
}

// unappliedTags warns of the tags that change what samples mean, and that no output keeps.
func unappliedTags(d *directory) (warnings []string) {
	const squareRoot = 2
	d = d.lenient()
	if d.integer(tagGelScale, 0) == squareRoot {
		warnings = append(warnings, "the samples are square roots (Molecular Dynamics GEL), and are not squared")
	}
	if d.has(tagICC) { // which outranks the tags of colour
		return warnings
	}
	if d.has(tagTransferFunction) {
		warnings = append(warnings, "the TransferFunction tag is neither applied nor carried (--from names a colour space)")
	}
	// ImageMagick writes these primaries into any picture, so they say nothing.
	rec709 := []float64{0.64, 0.33, 0.3, 0.6, 0.15, 0.06}
	near := func(a, b float64) bool { return math.Abs(a-b) < 0.005 }
	if primaries := d.rationals(tagPrimaries, rec709...); slices.Max(primaries) > 0 && !slices.EqualFunc(primaries, rec709, near) {
		warnings = append(warnings, "the PrimaryChromaticities tag is neither applied nor carried (--from names a colour space)")
	}
	return warnings
}

// captionFields describe the first page, which has any outline, and the later ones.
func captionFields(h *picture.Header, pages int) (first, later []field) {
	description := asProse(h.Description)
	if parseDescription(description).isOutline {
		description = "" // nothing vouches for it, and readers would believe it
	}
	opening, resolution, unit := description, [2]float64{h.XResolution, h.YResolution}, int64(unitInch)
	if min(h.XResolution, h.YResolution) == 0 && h.PixelAspect != 0 {
		resolution, unit = [2]float64{1, h.PixelAspect}, unitNone
	}
	if o := h.Outline; o.Describes(h, pages) {
		opening = o.Text
		if o.Resolution[0] > 0 {
			// ImageJ reads these numbers in the unit that its description names.
			resolution, unit = o.Resolution, unitNone
			if math.Abs(h.XResolution/o.Resolution[0]-centimetresPerInch) < 1e-4 {
				unit = unitCentimetre
			}
		}
	}
	fields := append(resolutionFields(resolution, unit),
		proseField(tagArtist, h.Artist), proseField(tagCopyright, h.Copyright), proseField(tagDate, h.Date))
	return append(slices.Clip(fields), proseField(tagDescription, opening)), append(fields, textField(tagDescription, description))
}

// resolutionFields leaves out a resolution that is unknown, or that no rational holds.
func resolutionFields(resolution [2]float64, unit int64) []field {
	x, y := resolution[0], resolution[1]
	if fits := min(x, y) > 1.0/math.MaxInt32 && max(x, y) <= math.MaxUint32; !fits {
		return nil
	}
	return []field{
		rationalField(tagXResolution, x), rationalField(tagYResolution, y), integerField(tagResolutionUnit, typeShort, unit),
	}
}

func metadataFields(h *picture.Header) []field {
	fields := []field{
		proseField(tagSoftware, strings.TrimSpace(software+" "+h.Fingerprint)),
		textField(tagGDALMetadata, gdalText(h)),
		{tagICC, typeUndefined, h.ICC},
		{tagRPC, typeDouble, sample.Bytes(h.RPC)},
	}
	if h.Nodata != nil {
		fields = append(fields, textField(tagNodata, formatNodata(*h.Nodata)))
	}
	if geo := h.Geo; geo != nil {
		fields = append(fields,
			field{tagPixelScale, typeDouble, sample.Bytes(geo.PixelScale)},
			field{tagTiepoints, typeDouble, sample.Bytes(geo.Tiepoints)},
			field{tagTransformation, typeDouble, sample.Bytes(geo.Transformation)},
			field{tagGeoKeys, typeShort, sample.Bytes(geo.Keys)},
			field{tagGeoDoubles, typeDouble, sample.Bytes(geo.Doubles)},
			textField(tagGeoASCII, geo.ASCII))
	}
	return fields
}

// formatNodata gives the shortest exact decimal, and no integer sample an exponent.
func formatNodata(x float64) string {
	format := byte('g')
	if size := math.Abs(x); size >= 1 && size <= math.MaxUint32 {
		format = 'f'
	}
	return strings.ToLower(strings.TrimPrefix(strconv.FormatFloat(x, format, -1, 64), "+"))
}
