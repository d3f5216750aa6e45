package tiff

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/imgconv/imgconv/internal/picture"
	"github.com/imgconv/imgconv/internal/sample"
)

// readHeader finds what a page means, apart from how it is stored.
func readHeader(d *directory) (*picture.Header, error) {
	if err := checkArrangement(d); err != nil {
		return nil, err
	}
	colours, err := readColours(d)
	if err != nil {
		return nil, err
	}
	t, err := readSampleType(d)
	if err != nil {
		return nil, err
	}
	width, height, count := d.integer(tagWidth, 0), d.integer(tagHeight, 0), d.integer(tagSamplesPerPixel, 1)
	if err := picture.CheckSize(width, height, count, int64(t.Size())); err != nil {
		return nil, err
	}
	if int(count) < len(colours) {
		return nil, damaged("%d samples a pixel cannot hold %s", count, strings.Join(colours, " "))
	}
	alpha, alphaIndex := readAlpha(d, int(count), len(colours))
	if len(colours) == 1 && count >= 3 && (alphaIndex < 0 || alphaIndex >= 3) {
		colours = gdalColours(d.text(tagGDALMetadata))
	}
	h := &picture.Header{
		Width: int(width), Height: int(height), Alpha: alpha,
		Channels: picture.NameChannels(t, int(count), colours, alphaIndex),
	}
	h.Geo = readGeo(d)
	h.Nodata, err = readNodata(d)
	return h, err
}

func checkArrangement(d *directory) error {
	if d.isCameraRaw() {
		return errCameraRaw
	}
	for _, plain := range []struct {
		tag  tag
		name string
	}{{tagOrientation, "orientation"}, {tagFillOrder, "fill order"}, {tagImageDepth, "image depth"}} {
		if value := d.integer(plain.tag, 1); value > 1 {
			return unsupported("%s %d", plain.name, value)
		}
	}
	return nil
}

var unreadPhotometrics = map[int64]string{
	0: "white-is-zero", 3: "palette", 4: "transparency mask", 6: "YCbCr", 8: "CIELAB",
	9: "ICCLab", 10: "ITULab", 32844: "LogL", 32845: "LogLuv",
}

func readColours(d *directory) ([]string, error) {
	switch photometric := d.integer(tagPhotometric, -1); photometric {
	case -1:
		return nil, damaged("the photometric interpretation is missing")
	case photometricGrey:
		return picture.Grey, nil
	case photometricRGB:
		return picture.RGB, nil
	case photometricInks:
		if d.integer(tagInkSet, 1) != 1 || d.integer(tagSamplesPerPixel, 1) < int64(len(picture.CMYK)) {
			return nil, unsupported("inks other than CMYK")
		}
		return picture.CMYK, nil
	default:
		return nil, refuse("photometric interpretation", photometric, unreadPhotometrics)
	}
}

// refuse names a tag's value that is not read.
func refuse(what string, value int64, names map[int64]string) error {
	if name, ok := names[value]; ok {
		return unsupported("%s %d (%s)", what, value, name)
	}
	return unsupported("%s %d", what, value)
}

var formatNames = map[int64]string{
	formatUnsigned: "unsigned", formatSigned: "signed", formatFloat: "float",
	4: "void", 5: "complex integer", 6: "complex float",
}

func readSampleType(d *directory) (sample.Type, error) {
	bits, err := sharedValue(d, tagBitsPerSample, "depths")
	if err != nil {
		return 0, err
	}
	format, err := sharedValue(d, tagSampleFormat, "sample formats")
	if err != nil {
		return 0, err
	}
	for t := sample.U8; t <= sample.F64; t++ {
		if int64(t.Bits()) == bits && sampleFormat(t) == format {
			return t, nil
		}
	}
	return 0, refuse(strconv.FormatInt(bits, 10)+"-bit samples of format", format, formatNames)
}

// sharedValue reads a tag that has a value for each channel, 1 by default.
func sharedValue(d *directory, t tag, what string) (int64, error) {
	list := d.integers(t)
	if list.len() == 0 {
		return 1, nil
	}
	for i := range int(min(int64(list.len()), d.integer(tagSamplesPerPixel, 1))) {
		if list.at(i) != list.at(0) {
			return 0, unsupported("channels of different %s (%d and %d)", what, list.at(0), list.at(i))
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
		case extraStraight:
			return picture.Straight, i
		}
	}
	return picture.NoAlpha, -1
}

var gdalColour = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`sample="([012])"[^<>]*role="colorinterp">(Red|Green|Blue)<`)
})

// gdalColours orders R, G and B as GDAL's metadata does, if it places all three.
func gdalColours(metadata string) []string {
	names := make([]string, len(picture.RGB))
	for _, match := range gdalColour().FindAllStringSubmatch(metadata, -1) {
		names[match[1][0]-'0'] = match[2][:1]
	}
	for _, name := range picture.RGB {
		if !slices.Contains(names, name) {
			return picture.RGB
		}
	}
	return names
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
	// C libraries print a NaN with its sign, and some locales a decimal comma.
	value, err := strconv.ParseFloat(strings.NewReplacer("-nan", "nan", ",", ".").Replace(strings.ToLower(text)), 64)
	if err != nil {
		return nil, damaged("the nodata value %.40q is not a number", text)
	}
	return &value, nil
}
