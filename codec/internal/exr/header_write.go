package exr

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/imgconv/imgconv/internal/picture"
)

type attribute struct {
	name, kind string
	value      []byte
}

// encodeHeader returns everything that comes before the offset table.
func encodeHeader(h *picture.Header, method int) ([]byte, error) {
	window := appendInts(nil, 0, 0, h.Width-1, h.Height-1)
	attributes := []attribute{
		{"channels", "chlist", encodeChannels(h)},
		{"compression", "compression", []byte{byte(method)}},
		{"dataWindow", "box2i", window},
		{"displayWindow", "box2i", window},
		{"lineOrder", "lineOrder", []byte{0}},
		{"pixelAspectRatio", "float", appendFloats(nil, 1)},
		{"screenWindowCenter", "v2f", appendFloats(nil, 0, 0)},
		{"screenWindowWidth", "float", appendFloats(nil, 1)},
	}
	names := h.Names()
	for _, a := range attributes {
		names = append(names, a.name, a.kind)
	}
	flags := version
	for _, name := range names {
		if name == "" || len(name) > maxLongName || strings.ContainsRune(name, 0) {
			return nil, fmt.Errorf("%q cannot be a name in an EXR, which takes 1 to %d bytes and no NUL", name, maxLongName)
		}
		if len(name) > maxShortName {
			flags |= flagLongNames
		}
	}
	head := appendInts([]byte(magic), flags)
	for _, a := range attributes {
		head = append(head, a.name+"\x00"+a.kind+"\x00"...)
		head = append(appendInts(head, len(a.value)), a.value...)
	}
	return append(head, 0), nil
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
