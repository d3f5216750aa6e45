package picture

import "github.com/imgconv/imgconv/internal/buffer"

// A Band is a view of consecutive rows in memory. Sample x of channel c in
// row y starts at Data[Start + y*Pitch + Planes[c].Offset + x*Planes[c].Step].
type Band struct {
	Data         []byte
	Start, Pitch int
	Width, Rows  int
	Planes       []Plane // one for each channel, in the header's order
}

// A Plane places one channel within a row. Offset is where its first sample starts, Step
// is from one sample to the next, and Size is that of a sample, all in bytes.
type Plane struct {
	Offset, Step, Size int
}

// Interleaved returns the planes of a row in which the channels of each pixel lie side
// by side.
func Interleaved(h *Header) []Plane {
	planes := make([]Plane, len(h.Channels))
	offset, step := 0, h.PixelBytes()
	for i, c := range h.Channels {
		planes[i] = Plane{offset, step, c.Type.Size()}
		offset += c.Type.Size()
	}
	return planes
}

// Planar returns the planes of a layout in which each channel has that many consecutive
// samples.
func Planar(h *Header, samples int) []Plane {
	planes := make([]Plane, len(h.Channels))
	offset := 0
	for i, c := range h.Channels {
		planes[i] = Plane{offset, c.Type.Size(), c.Type.Size()}
		offset += samples * c.Type.Size()
	}
	return planes
}

// At returns the band's memory from a sample onward.
func (b *Band) At(channel, x, y int) []byte {
	p := b.Planes[channel]
	return b.Data[b.Start+y*b.Pitch+p.Offset+x*p.Step:]
}

// Slice returns a view of that many rows, starting at row y.
func (b Band) Slice(y, rows int) Band {
	b.Start += y * b.Pitch
	b.Rows = rows
	return b
}

// A Canvas is a band that owns its memory, and has no gaps between its rows.
type Canvas struct {
	Band
	memory *buffer.Set
}

// NewCanvas returns a canvas of no rows.
func NewCanvas(h *Header, planes []Plane, memory *buffer.Set) Canvas {
	return Canvas{Band{Pitch: h.RowBytes(), Width: h.Width, Planes: planes}, memory}
}

// Resize gives the canvas that many rows, with arbitrary contents.
func (c *Canvas) Resize(rows int) { c.Data, c.Rows = c.memory.Resize(c.Data, rows*c.Pitch), rows }
