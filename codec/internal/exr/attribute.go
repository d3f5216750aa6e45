package exr

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/imgconv/imgconv/internal/picture"
	"github.com/imgconv/imgconv/internal/sample"
)

// standardAttributes lists by type the attributes that OpenEXR defines.
var standardAttributes = map[string]string{
	"string": `ascFramingDecisionList cameraFirmwareVersion cameraLabel cameraMake cameraModel cameraSerialNumber
		cameraUuid capDate colorInteropID comments lensFirmwareVersion lensMake lensModel lensSerialNumber
		lookModTransform name owner reelName renderingTransform view wrapmodes`,
	"float": `altitude aperture cameraCCTSetting cameraTintSetting effectiveFocalLength entrancePupilOffset expTime
		focus isoSpeed latitude longitude nominalFocalLength pinholeFocalLength pixelAspectRatio screenWindowWidth
		sensorPhotositePitch shutterAngle tStop utcOffset whiteLuminance xDensity`,
	"int":            "acesImageContainerFlag imageCounter",
	"v2f":            "adoptedNeutral cameraColorBalance screenWindowCenter sensorCenterOffset sensorOverallDimensions",
	"box2i":          "originalDataWindow sensorAcquisitionRectangle",
	"m44f":           "worldToCamera worldToNDC",
	"chromaticities": "chromaticities",
	"keycode":        "keyCode",
	"rational":       "captureRate framesPerSecond",
	"timecode":       "timeCode",
	"stringvector":   "multiView",
	"envmap":         "envmap",
	"preview":        "preview",
	"idmanifest":     "idManifest",
	"deepImageState": "deepImageState",
}

// parsers has the types that can be given as text.
var parsers = map[string]func(text string) ([]byte, error){
	"string":         parseString,
	"int":            numbers(1, appendInt),
	"float":          numbers(1, appendFloat),
	"double":         numbers(1, appendDouble),
	"v2i":            numbers(2, appendInt),
	"v2f":            numbers(2, appendFloat),
	"v3f":            numbers(3, appendFloat),
	"box2i":          numbers(4, appendInt),
	"m33f":           numbers(9, appendFloat),
	"m44f":           numbers(16, appendFloat),
	"chromaticities": numbers(8, appendFloat),
	"keycode":        parseKeyCode,
	"rational":       parseRate,
	"timecode":       parseTimeCode,
	"stringvector":   parseStrings,
	"envmap":         parseEnvmap,
}

// ParseAttribute reads NAME=VALUE or NAME:TYPE=VALUE. A standard attribute has
// its standard type, and any other is a string unless TYPE says otherwise.
func ParseAttribute(text string) (picture.Attribute, error) {
	name, value, ok := strings.Cut(text, "=")
	if !ok {
		return picture.Attribute{}, fmt.Errorf("%q is not NAME=VALUE", text)
	}
	a, err := typeAttribute(name)
	if err != nil {
		return picture.Attribute{}, err
	}
	if a.Value, err = parsers[a.Type](value); err == nil {
		err = checkRange(a)
	}
	if err != nil {
		return picture.Attribute{}, fmt.Errorf("%q cannot be %q: %w", a.Name, value, err)
	}
	return a, nil
}

// typeAttribute reads NAME or NAME:TYPE. Other colons are part of the name.
func typeAttribute(name string) (picture.Attribute, error) {
	kind := ""
	if i := strings.LastIndexByte(name, ':'); i >= 0 && parsers[name[i+1:]] != nil {
		name, kind = name[:i], name[i+1:]
	}
	a := picture.Attribute{Name: name, Type: cmp.Or(standardType(name), kind, "string")}
	switch {
	case slices.Contains(structural, name):
		return a, fmt.Errorf("%q cannot be set: it says where the samples are or how they are stored", name)
	case strings.HasPrefix(name, ownPrefix):
		return a, fmt.Errorf("%q cannot be set: names that start with %q are imgconv's own", name, ownPrefix)
	case kind != "" && kind != a.Type:
		return a, fmt.Errorf("%q is a standard attribute of type %s, not %s", name, a.Type, kind)
	case parsers[a.Type] == nil:
		return a, fmt.Errorf("%q cannot be set: its type, %s, has no form as text", name, a.Type)
	}
	return a, checkName(name)
}

func standardType(name string) string {
	for kind, names := range standardAttributes {
		if slices.Contains(strings.Fields(names), name) {
			return kind
		}
	}
	return ""
}

// checkRange refuses the values for which OpenEXR would refuse the file.
func checkRange(a picture.Attribute) error {
	switch {
	case a.Name == "pixelAspectRatio" && (positive(a) < minAspect || positive(a) > maxAspect):
		return fmt.Errorf("it must be from %g to %g", minAspect, maxAspect)
	case a.Name == "screenWindowWidth" && sample.F32.Load(a.Value) < 0:
		return errors.New("it must not be negative")
	}
	return nil
}

// numbers returns a parser of exactly count numbers, separated by commas or spaces.
func numbers(count int, appendOne func(b []byte, text string) ([]byte, error)) func(string) ([]byte, error) {
	return func(text string) (b []byte, err error) {
		fields := strings.Fields(strings.ReplaceAll(text, ",", " "))
		if len(fields) != count {
			return nil, fmt.Errorf("it has %d numbers, and takes %d", len(fields), count)
		}
		for _, field := range fields {
			if b, err = appendOne(b, field); err != nil {
				return nil, err
			}
		}
		return b, nil
	}
}

func appendInt(b []byte, text string) ([]byte, error) {
	n, err := strconv.ParseInt(text, 10, 32)
	if err != nil {
		return nil, fmt.Errorf("%q is not a whole number of 32 bits", text)
	}
	return appendInts(b, int(n)), nil
}

func appendFloat(b []byte, text string) ([]byte, error) {
	x, err := parseFinite(text, 32)
	return appendFloats(b, x), err
}

func appendDouble(b []byte, text string) ([]byte, error) {
	x, err := parseFinite(text, 64)
	return le.AppendUint64(b, math.Float64bits(x)), err
}

func parseFinite(text string, bits int) (float64, error) {
	x, err := strconv.ParseFloat(text, bits)
	if err != nil || math.IsNaN(x) || math.IsInf(x, 0) {
		return 0, fmt.Errorf("%q is not a finite number", text)
	}
	return x, nil
}

// parseKeyCode reads the maker, film type, prefix, count, offset, perforations a
// frame and perforations a count.
func parseKeyCode(text string) ([]byte, error) {
	limits := [][2]int{{0, 99}, {0, 99}, {0, 999999}, {0, 9999}, {0, 119}, {1, 15}, {20, 120}}
	b, err := numbers(len(limits), appendInt)(text)
	for i := range len(b) / 4 {
		if n := intAt(b, i); n < limits[i][0] || n > limits[i][1] {
			return nil, fmt.Errorf("%d is not from %d to %d", n, limits[i][0], limits[i][1])
		}
	}
	return b, err
}

var ratePattern = regexp.MustCompile(`^\d+(\.\d+|/[1-9]\d*)?$`)

// parseRate reads a rate such as 24 or 24000/1001. It takes 23.976 to mean 24000/1001.
func parseRate(text string) ([]byte, error) {
	errRate := errors.New("give a rate such as 24, 23.976 or 24000/1001")
	if !ratePattern.MatchString(text) {
		return nil, errRate
	}
	rate, _ := new(big.Rat).SetString(strings.TrimLeft(text, "0")) // a leading 0 would mean octal
	if rate == nil || rate.Sign() == 0 || rate.Num().BitLen() > 31 || rate.Denom().BitLen() > 31 {
		return nil, errRate
	}
	if x, _ := rate.Float64(); strings.Contains(text, ".") {
		for _, nominal := range []int{24, 30, 48, 60, 120} {
			if math.Abs(x-float64(nominal)/1.001) < 0.005 {
				return appendInts(nil, nominal*1000, 1001), nil
			}
		}
	}
	return appendInts(nil, int(rate.Num().Int64()), int(rate.Denom().Int64())), nil
}

var timeCodePattern = regexp.MustCompile(`^([01]\d|2[0-3])[:;]([0-5]\d)[:;]([0-5]\d)[:;]([0-3]\d)$`)

// parseTimeCode packs SMPTE 12M: decimal digits of four bits, flags, and no user data.
func parseTimeCode(text string) ([]byte, error) {
	const dropFrame = 1 << 6
	fields := timeCodePattern.FindStringSubmatch(text)
	if fields == nil {
		return nil, errors.New("give HH:MM:SS:FF up to 23:59:59:39, with ; before FF for drop frame")
	}
	code := 0
	for _, digits := range fields[1:] {
		code = code<<8 | int(digits[0]-'0')<<4 | int(digits[1]-'0')
	}
	if strings.Contains(text, ";") {
		code |= dropFrame
	}
	return appendInts(nil, code, 0), nil
}

func parseString(text string) ([]byte, error) {
	if strings.ContainsRune(text, 0) {
		return nil, errors.New("other programs would end it at the NUL")
	}
	return []byte(text), nil
}

func parseStrings(text string) ([]byte, error) {
	var b []byte
	for item := range strings.SplitSeq(text, ",") {
		if item == "" {
			return nil, errors.New("give names between commas")
		}
		b = append(appendInts(b, len(item)), item...)
	}
	return b, nil
}

func parseEnvmap(text string) ([]byte, error) {
	i := slices.Index([]string{"latlong", "cube"}, text)
	if i < 0 {
		return nil, errors.New("give latlong or cube")
	}
	return []byte{byte(i)}, nil
}
