// Package block describes the pixels of one OpenEXR chunk to the compressions
// that treat its channels separately.
package block

import "github.com/imgconv/imgconv/internal/sample"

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
