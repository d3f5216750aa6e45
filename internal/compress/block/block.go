// Package block describes a block, the pixels of one decoded chunk, to the compressors.
package block

import (
	"fmt"
	"slices"

	"github.com/imgconv/imgconv/internal/sample"
)

// Shape is the size and the channels of a block. The compressors that look at channels
// are OpenEXR's, where a row holds Width little-endian samples of each channel in turn.
type Shape struct {
	Width, Rows int
	Channels    []Channel // in stored order, none subsampled
}

// Channel is one channel of a block.
type Channel struct {
	Name   string
	Type   sample.Type
	Linear bool // OpenEXR's pLinear flag: lossy methods treat the samples as perceptually linear
}

// RowBytes returns the size of one uncompressed row of all channels.
func (s Shape) RowBytes() int {
	size := 0
	for _, channel := range s.Channels {
		size += channel.Type.Size()
	}
	return size * s.Width
}

// Bytes returns the size of the block.
func (s Shape) Bytes() int { return s.RowBytes() * s.Rows }

// Check refuses a buffer that is not of the block's size.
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
