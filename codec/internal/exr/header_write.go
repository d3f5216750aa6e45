package exr

import (
	"fmt"
	"image"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/imgconv/imgconv/internal/picture"
)

// encodeHeader returns everything that comes before the offset table.
func encodeHeader(h *picture.Header, method int) ([]byte, error) {
	all, err := describe(h, method)
	if err != nil {
		return nil, err
	}
	names := h.Names()
	for _, a := range all {
		names = append(names, a.Name, a.Type)
	}
	flags := version
	for _, name := range names {
		if err := checkName(name); err != nil {
			return nil, err
		}
		if len(name) > maxShortName {
			flags |= flagLongNames
		}
	}
	head := appendInts([]byte(magic), flags)
	for _, name := range slices.Sorted(maps.Keys(all)) {
		a := all[name]
		head = append(head, a.Name+"\x00"+a.Type+"\x00"...)
		head = append(appendInts(head, len(a.Value)), a.Value...)
	}
	return append(head, 0), nil
}

func checkName(name string) error {
	if name == "" || len(name) > maxLongName || strings.ContainsRune(name, 0) {
		return fmt.Errorf("%q cannot be a name in an EXR, which takes 1 to %d bytes and no NUL", name, maxLongName)
	}
	return nil
}

// describe returns every attribute of the file to be written.
func describe(h *picture.Header, method int) (attributes, error) {
	whole := image.Rect(0, 0, h.Width, h.Height)
	windows := picture.Windows{Data: whole, Display: whole}
	if h.Windows != nil {
		windows = *h.Windows
	}
	if windows.Data.Size() != whole.Size() {
		return nil, fmt.Errorf("the data window %v does not fit %dx%d pixels", windows.Data, h.Width, h.Height)
	}
	all := encodeMetadata(&h.Metadata)
	all.set("channels", "chlist", encodeChannels(h))
	all.set("compression", "compression", []byte{byte(method)})
	all.set("dataWindow", "box2i", encodeWindow(windows.Data))
	all.set("displayWindow", "box2i", encodeWindow(windows.Display))
	all.set("lineOrder", "lineOrder", []byte{0})
	return all, nil
}

func encodeWindow(r image.Rectangle) []byte {
	return appendInts(nil, r.Min.X, r.Min.Y, r.Max.X-1, r.Max.Y-1)
}

// storedOrder lists the channels' indices in the order of their names.
func storedOrder(h *picture.Header) []int {
	order := make([]int, len(h.Channels))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return strings.Compare(h.Channels[a].Name, h.Channels[b].Name) })
	return order
}

func encodeChannels(h *picture.Header) []byte {
	var list []byte
	for _, i := range storedOrder(h) {
		const notLinear, sampling = 0, 1
		list = append(list, h.Channels[i].Name+"\x00"...)
		list = appendInts(list, slices.Index(pixelTypes, h.Channels[i].Type), notLinear, sampling, sampling)
	}
	return append(list, 0)
}

func appendInts(b []byte, numbers ...int) []byte {
	for _, n := range numbers {
		b = le.AppendUint32(b, uint32(n))
	}
	return b
}

func appendFloats(b []byte, numbers ...float64) []byte {
	for _, n := range numbers {
		b = le.AppendUint32(b, math.Float32bits(float32(n)))
	}
	return b
}
