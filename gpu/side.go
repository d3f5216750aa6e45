package gpu

import (
	"image"

	"github.com/imgconv/imgconv/gpu/internal/kernels"
	"github.com/imgconv/imgconv/internal/chunk"
	"github.com/imgconv/imgconv/internal/compress"
)

// A segment is the rows that are on the device at once: whole chunks of the output.
type segment struct{ top, rows int }

// A side is the input's or the output's chunks, and how their blocks lie in an area.
type side struct {
	grid       chunk.Grid
	coding     *chunk.Coding
	blockBytes int // This is the size of the largest block.
	// Block i starts at i*stride + head.
	stride, head int
}

func newSide(grid chunk.Grid, coding *chunk.Coding) side {
	s := side{grid: grid, coding: coding}
	s.blockBytes = coding.Shape(s.blockSize(0)).Bytes()
	s.stride = alignUp(s.blockBytes, kernels.VectorBytes)
	return s
}

// blockSize includes the rows that a deflated tile stores below the picture, since its
// checksum covers them.
func (s *side) blockSize(index int) image.Point {
	size := s.grid.BlockSize(s.grid.Address(index))
	if s.grid.Padded && s.coding.Method == compress.Deflate {
		size.Y = s.grid.ChunkHeight
	}
	return size
}

// chunkRows returns the rows of chunks that a segment touches.
func (s *side) chunkRows(seg segment) (first, count int) {
	first = seg.top / s.grid.ChunkHeight
	return first, (seg.top+seg.rows-1)/s.grid.ChunkHeight + 1 - first
}

// chunks is how many chunks a segment touches, in all planes.
func (s *side) chunks(seg segment) int {
	_, rows := s.chunkRows(seg)
	return rows * s.grid.Columns() * s.grid.Planes
}

func (s *side) fits(seg segment) bool {
	return s.chunks(seg) <= maxTasks && s.chunks(seg)*s.stride <= areaBytes
}

// moveArgs places a channel, from row y on, among a segment's blocks in an area.
func (s *side) moveArgs(in area, channel int, seg segment, y int) kernels.MoveArgs {
	firstRow, rows := s.chunkRows(seg)
	base, columns := in.at+s.head, s.grid.Columns()
	if s.grid.Planes > 1 {
		base, channel = base+channel*rows*columns*s.stride, 0
	}
	// A channel's offset in a row is a constant plus a multiple of the row's width.
	empty, narrow := s.coding.Planes(0)[channel], s.coding.Planes(1)[channel]
	return kernels.MoveArgs{
		Blocks: kernels.Blocks{
			Base: uint32(base), Stride: uint32(s.stride), Columns: uint32(columns), PixelBytes: uint32(s.coding.PixelBytes()),
			Width: uint32(s.grid.ChunkWidth), Height: uint32(s.grid.ChunkHeight), LastWidth: uint32(s.grid.BlockSize(chunk.Address{Column: columns - 1}).X),
			Offset: uint32(empty.Offset), OffsetPerPixel: uint32(narrow.Offset - empty.Offset), Step: uint32(narrow.Step),
		},
		Width: uint32(s.grid.Width), Top: uint32(y - firstRow*s.grid.ChunkHeight),
	}
}
