package chunk

import (
	"image"

	"github.com/imgconv/imgconv/internal/buffer"
	"github.com/imgconv/imgconv/internal/compress"
	"github.com/imgconv/imgconv/internal/compress/predict"
	"github.com/imgconv/imgconv/internal/picture"
)

// NewTileEncoder is [NewEncoder] for a sink of OpenEXR's tiles: they are laid out by
// channel and not padded, and have no predictor but [SplitBytes].
func NewTileEncoder(sink Sink, memory *buffer.Set) picture.Encoder {
	grid, coding := sink.Grid(), sink.Coding()
	e := &tileEncoder{
		pendingRun: pendingRun{sink: sink, memory: memory, headSize: sink.HeadSize()}, grid: grid, coding: coding,
		strip: picture.Band{Width: grid.Width, Pitch: grid.Width * coding.PixelBytes(), Planes: coding.Planes(grid.Width)},
	}
	if coding.Method != compress.None {
		e.blocks = NewBlockEncoder(coding, memory)
	}
	return e
}

// A tileEncoder gathers a row of tiles, and then cuts it up.
type tileEncoder struct {
	pendingRun
	grid   Grid
	coding *Coding
	blocks *BlockEncoder // nil if tiles are not compressed

	strip           picture.Band
	row, filled     int // the row of tiles, and how many of its rows of pixels have been lent
	block, filtered []byte
}

func (e *tileEncoder) Band(page, y, rows int) picture.Band {
	done := y % e.grid.ChunkHeight
	if done == 0 {
		e.row = y / e.grid.ChunkHeight
		e.begin(page, e.row)
		e.strip.Rows = e.grid.BlockSize(Address{Row: e.row}).Y
		e.strip.Data = e.memory.Resize(e.strip.Data, e.strip.Rows*e.strip.Pitch)
	}
	e.filled = min(done+rows, e.strip.Rows)
	return e.strip.Slice(done, e.filled-done)
}

func (e *tileEncoder) Encode() error {
	for column := 0; column < e.grid.Columns() && e.filled == e.strip.Rows; column++ {
		size := e.grid.BlockSize(Address{Row: e.row, Column: column})
		block, start := e.cut(column*e.grid.ChunkWidth, size), len(e.data)+e.headSize
		e.data = e.memory.Reserve(e.data, e.headSize+len(block))[:start]
		if e.coding.Predictor == SplitBytes {
			e.filtered = e.memory.Resize(e.filtered, len(block))
			(&predict.SplitBytes{Block: e.filtered}).Add(block)
			block = e.filtered
		}
		if e.blocks == nil {
			e.data = append(e.data, block...)
		} else {
			e.data = e.blocks.Append(e.data, block, size)
		}
		e.sizes = append(e.sizes, len(e.data)-start)
	}
	return nil
}

// cut copies out the block that starts at a column of the strip.
func (e *tileEncoder) cut(left int, size image.Point) []byte {
	e.block = e.memory.Resize(e.block, e.coding.Shape(size).Bytes())
	dst, src := e.block, e.strip.Data
	for range size.Y {
		for _, channel := range e.coding.Channels {
			n := channel.Type.Size()
			dst, src = dst[copy(dst, src[left*n:][:size.X*n]):], src[e.grid.Width*n:]
		}
	}
	return e.block
}
