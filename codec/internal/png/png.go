// Package png reads and writes PNG a row at a time. The standard library's
// package holds the whole picture, and hides its depth and its profile.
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

// ihdr is the first chunk.
type ihdr struct {
	Width, Height                  uint32
	Depth, Colour                  uint8
	Compression, Filter, Interlace uint8
}

var be = binary.BigEndian

// Sniff recognises the signature.
func Sniff(head []byte) bool { return bytes.HasPrefix(head, []byte(magic)) }

// samples is the number that a stored pixel has.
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

// rowBytes is the size of that many stored pixels.
func (h ihdr) rowBytes(pixels int) int { return (pixels*h.samples()*int(h.Depth) + 7) / 8 }
