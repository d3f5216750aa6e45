// Package png reads and writes PNG a few rows at a time. The standard library's package
// holds the whole picture in memory, and hides its bit depth and its profile.
package png

import (
	"bytes"
	"encoding/binary"
)

const magic = "\x89PNG\r\n\x1a\n"

// The bits of a colour type.
const (
	hasPalette = 1
	hasColour  = 2
	hasAlpha   = 4
)

// ihdr is the content of the IHDR chunk, with which every PNG starts.
type ihdr struct {
	Width, Height                  uint32
	Depth, Colour                  uint8
	Compression, Filter, Interlace uint8
}

var be = binary.BigEndian

// Sniff reports whether a file starts with PNG's signature.
func Sniff(head []byte) bool { return bytes.HasPrefix(head, []byte(magic)) }

// samples returns the number of samples in a stored pixel.
func (h ihdr) samples() int {
	n := 1
	if h.Colour&(hasColour|hasPalette) == hasColour {
		n = 3
	}
	if h.Colour&hasAlpha != 0 {
		n++
	}
	return n
}

// rowBytes returns the size of that many stored pixels, rounded up to whole bytes.
func (h ihdr) rowBytes(pixels int) int { return (pixels*h.samples()*int(h.Depth) + 7) / 8 }
