// Package block describes the pixels of one OpenEXR chunk to the compressions
// that treat its channels separately.
package block

import (
	"fmt"
	"slices"

	"github.com/imgconv/imgconv/internal/sample"
)

// Shape is the layout of an uncompressed chunk: row after row, each holding
// Width little-endian samples of one channel after the other.
type Shape struct {
	Width, Rows int
	Channels    []Channel // in stored order, none subsampled
}

// Channel is one channel of a chunk.
type Channel struct {
	Name   string
	Type   sample.Type // U32, F16 or F32
	Linear bool        // the header's pLinear flag
}

// RowBytes returns the size of one uncompressed row of all channels.
func (s Shape) RowBytes() int {
	size := 0
	for _, channel := range s.Channels {
		size += channel.Type.Size()
	}
	return size * s.Width
}

// Bytes returns the size of the uncompressed chunk.
func (s Shape) Bytes() int { return s.RowBytes() * s.Rows }

// Check refuses a buffer that is not of the uncompressed chunk's size.
func (s Shape) Check(chunk []byte) error {
	if len(chunk) != s.Bytes() {
		return fmt.Errorf("a chunk of %d x %d pixels takes %d bytes, not %d", s.Width, s.Rows, s.Bytes(), len(chunk))
	}
	return nil
}

// Resize returns scratch space of a length, in the old space if that suffices.
func Resize[T sample.Number](scratch []T, length int) []T {
	return slices.Grow(scratch[:0], length)[:length]
}
