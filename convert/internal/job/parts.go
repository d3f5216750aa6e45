package job

import (
	"bytes"
	"fmt"
	"image"
	"slices"

	"github.com/imgconv/imgconv/internal/picture"
)

// addPart makes a page fit to be the next part of an EXR. It gets a name of its own, and
// is refused if it differs from the first in what parts must share.
func (o *output) addPart(h *picture.Header) error {
	o.parts = append(o.parts, h)
	if o.partNames == nil {
		o.partNames = map[string]bool{}
	}
	if what := unshared(h, o.parts[0]); what != "" {
		return fmt.Errorf("its %s is not that of the first page, and the parts of an EXR must share it: put #### in the output's name for numbered files", what)
	}
	name := string(attribute(h, "name"))
	for n := o.pages[len(o.parts)-1]; name == "" || o.partNames[name]; n++ {
		name = fmt.Sprintf("page%d", n)
	}
	h.Attributes = slices.DeleteFunc(slices.Clone(h.Attributes), func(a picture.Attribute) bool { return a.Name == "name" })
	h.Attributes = append(h.Attributes, picture.Attribute{Name: "name", Type: "string", Value: []byte(name)})
	o.partNames[name] = true
	return nil
}

// unshared names the first thing that two parts must have in common and do not.
func unshared(a, b *picture.Header) string {
	display := func(h *picture.Header) image.Rectangle {
		if h.Windows == nil {
			return image.Rect(0, 0, h.Width, h.Height)
		}
		return h.Windows.Display
	}
	switch {
	case display(a) != display(b):
		return "display window"
	case a.PixelAspect != b.PixelAspect:
		return "pixel aspect"
	case !bytes.Equal(attribute(a, "timeCode"), attribute(b, "timeCode")):
		return "time code"
	case !bytes.Equal(attribute(a, "chromaticities"), attribute(b, "chromaticities")):
		return "set of chromaticities"
	}
	return ""
}

func attribute(h *picture.Header, name string) []byte {
	if i := slices.IndexFunc(h.Attributes, func(a picture.Attribute) bool { return a.Name == name }); i >= 0 {
		return h.Attributes[i].Value
	}
	return nil
}
