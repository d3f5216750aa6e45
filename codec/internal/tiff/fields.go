package tiff

import (
	"cmp"
	"math"
	"slices"

	"github.com/imgconv/imgconv/internal/picture"
)

// A field is a tag to write. One with no values is left out.
type field struct {
	tag    tag
	kind   fieldType
	values []byte // little-endian
}

func appendNumber(b []byte, n int64, size int) []byte {
	for i := range size {
		b = append(b, byte(n>>(8*i)))
	}
	return b
}

func integerField(t tag, kind fieldType, values ...int64) field {
	f := field{tag: t, kind: kind}
	for _, value := range values {
		f.values = appendNumber(f.values, value, kind.size())
	}
	return f
}

func textField(t tag, text string) field {
	if text != "" {
		text += "\x00"
	}
	return field{t, typeASCII, []byte(text)}
}

// rationalField holds the last convergent of x's continued fraction that fits.
func rationalField(t tag, x float64) field {
	top, bottom, lastTop, lastBottom := 1.0, 0.0, 0.0, 1.0
	for rest := x; top/bottom != x; {
		whole, fraction := math.Modf(rest)
		nextTop, nextBottom := whole*top+lastTop, whole*bottom+lastBottom
		if !(max(nextTop, nextBottom) <= math.MaxUint32) {
			break
		}
		top, bottom, lastTop, lastBottom, rest = nextTop, nextBottom, top, bottom, 1/fraction
	}
	return field{t, typeRational, integerField(t, typeLong, int64(top), int64(bottom)).values}
}

// pictureFields give a page's size, and the type and meaning of its samples.
func pictureFields(h *picture.Header) []field {
	t, count := h.Channels[0].Type, len(h.Channels)
	photometric, colours := choosePhotometric(h)
	extras := make([]int64, count-colours)
	if i := h.Index(picture.AlphaName) - colours; i >= 0 {
		extras[i] = extraStraight
		if h.Alpha == picture.Premultiplied {
			extras[i] = extraPremultiplied
		}
	}
	return []field{
		integerField(tagWidth, typeLong, int64(h.Width)),
		integerField(tagHeight, typeLong, int64(h.Height)),
		integerField(tagSamplesPerPixel, typeShort, int64(count)),
		integerField(tagBitsPerSample, typeShort, slices.Repeat([]int64{int64(t.Bits())}, count)...),
		integerField(tagSampleFormat, typeShort, slices.Repeat([]int64{sampleFormat(t)}, count)...),
		integerField(tagPhotometric, typeShort, photometric),
		integerField(tagExtraSamples, typeShort, extras...),
	}
}

// choosePhotometric also says how many of the channels are colours.
func choosePhotometric(h *picture.Header) (photometric int64, colours int) {
	names := picture.Roles(h.Names())
	startsWith := func(model []string) bool { return slices.Equal(names[:min(len(model), len(names))], model) }
	switch {
	case startsWith(picture.RGB):
		return photometricRGB, len(picture.RGB)
	case startsWith(picture.CMYK):
		return photometricInks, len(picture.CMYK)
	case startsWith(picture.Lab) && (h.Channels[0].Type.Float() || hasLabCoding(h)):
		return photometricLab, len(picture.Lab)
	}
	return photometricGrey, 1
}

// hasLabCoding reports whether the channels are integer CIELAB, with only a and b signed.
func hasLabCoding(h *picture.Header) bool {
	if len(h.Channels) < len(picture.Lab) || !slices.Equal(h.Names()[:len(picture.Lab)], picture.Lab) {
		return false
	}
	depth := h.Channels[0].Type.Bits()
	for i, c := range h.Channels {
		if c.Type != labType(i, depth) {
			return false
		}
	}
	return depth <= 16
}

// encodeDirectory lays out a directory at offset, followed by the values that
// do not fit in their entries. Unless it is the last, the next one comes after.
func (v variant) encodeDirectory(fields []field, offset int64, last bool) []byte {
	fields = slices.DeleteFunc(fields, func(f field) bool { return len(f.values) == 0 })
	slices.SortFunc(fields, func(a, b field) int { return cmp.Compare(a.tag, b.tag) })
	offset += int64(v.directorySize(len(fields)))
	b := appendNumber(nil, int64(len(fields)), v.countSize)
	var outside []byte
	for _, f := range fields {
		b = appendNumber(b, int64(f.tag), 2)
		b = appendNumber(b, int64(f.kind), 2)
		b = appendNumber(b, int64(len(f.values)/f.kind.size()), v.offsetSize)
		if spare := v.offsetSize - len(f.values); spare >= 0 {
			b = appendNumber(append(b, f.values...), 0, spare)
			continue
		}
		outside = appendNumber(outside, 0, len(outside)%2)
		b = appendNumber(b, offset+int64(len(outside)), v.offsetSize)
		outside = append(outside, f.values...)
	}
	var next int64
	if !last { // a file ends with no padding, so that any cut is noticed
		outside = appendNumber(outside, 0, len(outside)%2)
		next = offset + int64(len(outside))
	}
	return append(appendNumber(b, next, v.offsetSize), outside...)
}
