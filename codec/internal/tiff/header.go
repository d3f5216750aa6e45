package tiff

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/imgconv/imgconv/internal/picture"
	"github.com/imgconv/imgconv/internal/sample"
)

// readHeader finds what a page means, apart from how it is stored.
func readHeader(d *directory) (*picture.Header, error) {
	if depth := d.integer(tagImageDepth, 1); depth > 1 {
		return nil, fmt.Errorf("%w: image depth %d", picture.ErrUnsupported, depth)
	}
	colours, err := readColours(d)
	if err != nil {
		return nil, err
	}
	t, depth, err := readSampleType(d)
	if err != nil {
		return nil, err
	}
	width, height, count := d.integer(tagWidth, 0), d.integer(tagHeight, 0), d.integer(tagSamplesPerPixel, 1)
	if err := picture.CheckSize(width, height, count, int64(t.Size())); err != nil {
		return nil, err
	}
	if int(count) < len(colours) {
		return nil, fmt.Errorf("%w: %d samples a pixel cannot hold %s", picture.ErrDamaged, count, strings.Join(colours, " "))
	}
	bands := readGDALBands(d.prose(tagGDALMetadata), int(count))
	h := &picture.Header{Width: int(width), Height: int(height), Warnings: unappliedTags(d)}
	h.Channels, h.Alpha = nameChannels(d, t, colours, bands)
	if t.Integer() && depth != t.Bits() {
		h.Bits = depth
	}
	if orientation := d.lenient().integer(tagOrientation, 1); orientation > 1 && orientation <= 8 {
		h.Orientation = int(orientation)
	}
	for i, band := range bands {
		h.Channels[i].Calibration, h.Channels[i].Description = band.Calibration, band.description
	}
	h.Metadata = readMetadata(d)
	h.Nodata, err = readNodata(d)
	return h, err
}

// nameChannels lets GDAL's colour interpretations outrank the TIFF's own tags, as GDAL does.
func nameChannels(d *directory, t sample.Type, colours []string, bands []gdalBand) ([]picture.Channel, picture.Alpha) {
	photometric := d.photometric()
	alpha, alphaIndex := readAlpha(d, len(bands), len(colours))
	// The other models' samples are converted, or coded, by their positions.
	movable := photometric == photometricGrey || photometric == photometricRGB
	switch stated := findBand(bands, picture.AlphaName); {
	case stated >= 0 && stated != alphaIndex && len(bands) > 1 && (movable || stated >= len(colours)):
		alpha, alphaIndex = picture.Straight, stated
	case alphaIndex >= 0 && bands[alphaIndex].colour != "" && stated != alphaIndex:
		alpha, alphaIndex = picture.NoAlpha, -1
	}
	if !movable {
		return picture.NameChannels(t, len(bands), colours, alphaIndex), alpha
	}
	channels := picture.NameChannels(t, len(bands), nil, alphaIndex)
	for name, i := range placeColours(bands, colours, alphaIndex) {
		if i != alphaIndex {
			channels[i].Name = name
		}
	}
	return channels, alpha
}

// photometric guesses as libtiff does where the tag, or a palette's colour map, is missing.
func (d *directory) photometric() int64 {
	photometric, compression := d.integer(tagPhotometric, -1), d.integer(tagCompression, compressionNone)
	lacksMap := photometric == photometricPalette && !d.has(tagColourMap) && d.integer(tagBitsPerSample, 1) >= 8
	switch {
	case photometric >= 0 && !lacksMap:
		return photometric
	case d.integer(tagSamplesPerPixel, 1)-int64(d.integers(tagExtraSamples).len()) >= int64(len(picture.RGB)):
		return photometricRGB
	case compression >= compressionFaxRuns && compression <= compressionFax4:
		return photometricInverted
	}
	return photometricGrey
}

var unreadPhotometrics = map[int64]string{10: "ITULab", 32844: "LogL", 32845: "LogLuv"}

// readColours names the stored samples. A palette's index counts as grey.
func readColours(d *directory) ([]string, error) {
	switch photometric := d.photometric(); photometric {
	case photometricInverted, photometricGrey, photometricPalette, photometricMask:
		return picture.Grey, nil
	case photometricRGB:
		return picture.RGB, nil
	case photometricYCbCr:
		if d.integer(tagSamplesPerPixel, 1) == 1 {
			return picture.Grey, nil
		}
		return picture.RGB, nil
	case photometricLab, photometricICCLab:
		if d.integer(tagSamplesPerPixel, 1) < int64(len(picture.Lab)) {
			return nil, fmt.Errorf("%w: CIELAB with L alone", picture.ErrUnsupported)
		}
		return picture.Lab, nil
	case photometricInks:
		if d.integer(tagInkSet, 1) != 1 || d.integer(tagSamplesPerPixel, 1) < int64(len(picture.CMYK)) {
			return nil, fmt.Errorf("%w: inks other than CMYK", picture.ErrUnsupported)
		}
		return picture.CMYK, nil
	default:
		return nil, refuse("photometric interpretation", photometric, unreadPhotometrics)
	}
}

// refuse names a tag's value that is not read.
func refuse(what string, value int64, names map[int64]string) error {
	if name, ok := names[value]; ok {
		return fmt.Errorf("%w: %s %d (%s)", picture.ErrUnsupported, what, value, name)
	}
	return fmt.Errorf("%w: %s %d", picture.ErrUnsupported, what, value)
}

var formatNames = map[int64]string{
	formatUnsigned: "unsigned", formatSigned: "signed", formatFloat: "float",
	5: "complex integer", 6: "complex float",
}

// readSampleType gives the type that holds a sample, and the bits that it has in the file.
func readSampleType(d *directory) (sample.Type, int, error) {
	depth, err := sharedValue(d, tagBitsPerSample, "depths")
	if err != nil {
		return 0, 0, err
	}
	format, err := sharedValue(d, tagSampleFormat, "sample formats")
	if err != nil {
		return 0, 0, err
	}
	if format == formatVoid {
		format = formatUnsigned
	}
	t := wholeType(format, depth)
	if t == 0 || depth == 0 || t.Float() && depth != int64(t.Bits()) && depth != 24 {
		return 0, 0, refuse(strconv.FormatInt(depth, 10)+"-bit samples of format", format, formatNames)
	}
	return t, int(depth), nil
}

// wholeType is the smallest type of a format that has that many bits, or 0.
func wholeType(format, depth int64) sample.Type {
	for t := sample.U8; t <= sample.F64; t++ {
		if int64(t.Bits()) >= depth && sampleFormat(t) == format {
			return t
		}
	}
	return 0
}

// sharedValue reads a tag that has a value for each channel, 1 by default.
func sharedValue(d *directory, t tag, what string) (int64, error) {
	list := d.integers(t)
	if list.len() == 0 {
		return 1, nil
	}
	for i := range int(min(int64(list.len()), d.integer(tagSamplesPerPixel, 1))) {
		if list.at(i) != list.at(0) {
			return 0, fmt.Errorf("%w: channels of different %s (%d and %d)", picture.ErrUnsupported, what, list.at(0), list.at(i))
		}
	}
	return list.at(0), nil
}

// readAlpha finds the first extra sample that is alpha, or gives index -1.
func readAlpha(d *directory, channels, colours int) (kind picture.Alpha, index int) {
	extras := d.integers(tagExtraSamples)
	first := channels - extras.len()
	for i := max(first, colours); i < channels; i++ {
		switch extras.at(i - first) {
		case extraPremultiplied:
			return picture.Premultiplied, i
		case extraStraight, extraCorelStraight:
			return picture.Straight, i
		}
	}
	return picture.NoAlpha, -1
}

func readGeo(d *directory) *picture.Geo {
	if !slices.ContainsFunc([]tag{tagPixelScale, tagTiepoints, tagTransformation, tagGeoKeys}, d.has) {
		return nil
	}
	return &picture.Geo{
		PixelScale:     array[float64](d, tagPixelScale, typeDouble),
		Tiepoints:      array[float64](d, tagTiepoints, typeDouble),
		Transformation: array[float64](d, tagTransformation, typeDouble),
		Keys:           array[uint16](d, tagGeoKeys, typeShort),
		Doubles:        array[float64](d, tagGeoDoubles, typeDouble),
		ASCII:          d.text(tagGeoASCII),
	}
}

func readNodata(d *directory) (*float64, error) {
	text := strings.TrimSpace(d.text(tagNodata))
	if text == "" {
		return nil, nil
	}
	// C libraries print NaN as -nan, nan(ind) or 1.#IND, and some locales a decimal comma.
	spelling := strings.ReplaceAll(strings.ToLower(text), ",", ".")
	if strings.Contains(spelling, "nan") || strings.Contains(spelling, "#ind") {
		return new(math.NaN()), nil
	}
	if sign, _, infinite := strings.Cut(spelling, "1.#inf"); infinite {
		spelling = sign + "inf"
	}
	value, err := strconv.ParseFloat(spelling, 64)
	switch {
	case errors.Is(err, strconv.ErrRange): // the largest float64, printed to 15 digits, is beyond it
		value = math.Copysign(math.MaxFloat64, value)
	case err != nil:
		return nil, fmt.Errorf("%w: the nodata value %.40q is not a number", picture.ErrDamaged, text)
	}
	return &value, nil
}
