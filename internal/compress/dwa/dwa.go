// Package dwa encodes and decodes OpenEXR's DWAA and DWAB compressions, which differ only
// in the rows of a chunk.
//
// Rules give each channel a scheme by its name and type. A chunk is a header,
// the rules, and four streams: the deflated channels, the AC and the DC
// coefficients of the lossy channels, and the run-length coded channels.
//
// As in JPEG, a block here is the 8 x 8 samples of one cosine transform. The uncompressed
// chunk is called the canvas.
package dwa

import (
	"encoding/binary"
	"fmt"
)

// The header's 64-bit fields.
const (
	fieldVersion = iota
	fieldDeflatedSize
	fieldDeflatedStream
	fieldACStream
	fieldDCStream
	fieldRunStream
	fieldRunCodeSize
	fieldRunSize
	fieldACCount
	fieldDCCount
	fieldACCoding
	fieldCount
)

const headerSize = 8 * fieldCount

const (
	versionWithRules = 2
	acHuffman        = 0
	acDeflate        = 1
)

// chunk is a compressed chunk, taken apart.
type chunk struct {
	header                 [fieldCount]uint64
	rules                  []byte
	deflated, ac, dc, runs []byte
}

func (c *chunk) parse(src []byte) error {
	if len(src) < headerSize {
		return fmt.Errorf("the DWA header has %d of %d bytes", len(src), headerSize)
	}
	for i := range c.header {
		c.header[i], src = binary.LittleEndian.Uint64(src), src[8:]
	}
	switch version := c.header[fieldVersion]; {
	case version > versionWithRules:
		return fmt.Errorf("DWA version %d is not among 0 to %d", version, versionWithRules)
	case version < versionWithRules:
		c.rules = legacyRules
	case len(src) < 2:
		return fmt.Errorf("the DWA rules have only %d bytes", len(src))
	default:
		size := int(binary.LittleEndian.Uint16(src))
		if size < 2 || size > len(src) {
			return fmt.Errorf("the DWA rules claim %d bytes of %d", size, len(src))
		}
		c.rules, src = src[2:size], src[size:]
	}
	var streams [4][]byte
	for i := range streams {
		size := c.header[fieldDeflatedStream+i]
		if size > uint64(len(src)) {
			return fmt.Errorf("a DWA stream claims %d bytes of %d", size, len(src))
		}
		streams[i], src = src[:size], src[size:]
	}
	c.deflated, c.ac, c.dc, c.runs = streams[0], streams[1], streams[2], streams[3]
	return nil
}

// coefficients holds the AC and DC coefficients, as halves, that are yet to be
// decoded, or that have been encoded so far.
type coefficients struct{ ac, dc []uint16 }
