package gpu

import (
	"github.com/imgconv/imgconv/internal/chunk"
	"github.com/imgconv/imgconv/internal/compress"
	"github.com/imgconv/imgconv/internal/picture"
)

// A storedChunk is a chunk of the input, and where the file has it.
type storedChunk struct {
	index  int
	extent chunk.Extent
}

// locate lists a segment's chunks, by plane, row and column, and adds up their sizes.
func (t *transcoding) locate(locator chunk.Locator, seg segment) (stored []storedChunk, size int64, err error) {
	firstRow, rows := t.in.chunkRows(seg)
	extents := make([]chunk.Extent, rows*t.in.grid.Columns())
	for plane := range t.in.grid.Planes {
		first := t.in.grid.Index(chunk.Address{Plane: plane, Row: firstRow})
		if locator.Locate(extents, first) != nil {
			return nil, 0, errLeftToCPU
		}
		for i, extent := range extents {
			if extent.Size == 0 || extent.Size > stagedPieceBytes {
				return nil, 0, errLeftToCPU
			}
			stored, size = append(stored, storedChunk{first + i, extent}), size+extent.Size
		}
	}
	return stored, size, nil
}

// decode uploads a segment's chunks, a staging buffer at a time, and leaves their
// blocks in the second area.
func (t *transcoding) decode(stored []storedChunk) error {
	tasks := make([]decodeTask, 0, len(stored))
	for at := firstArea.at; len(tasks) < len(stored); {
		piece, size := fillPiece(stored[len(tasks):])
		staged := t.slot.staging[:size]
		if t.job.OnHost(func() error { return t.read(staged, piece) }) != nil {
			return errLeftToCPU // It will meet the same error, and knows how to word it.
		}
		if err := t.slot.Upload(at, staged); err != nil {
			return err
		}
		for _, c := range piece {
			extent := staged[:c.extent.Size]
			payload, err := t.source.Payload(c.index, extent)
			if err != nil || len(payload) == 0 {
				return errLeftToCPU
			}
			tasks = append(tasks, decodeTask{
				payload: at + cap(extent) - cap(payload), payloadSize: len(payload),
				block: secondArea.at + len(tasks)*t.in.stride, size: t.in.blockSize(c.index),
			})
			at, staged = at+len(extent), staged[len(extent):]
		}
		if err := t.slot.Sleep(); err != nil {
			return err
		}
	}
	ok, err := decodeChunks(t.slot, t.table(), t.in.coding, tasks, firstArea)
	if err == nil && !ok {
		return errLeftToCPU
	}
	t.result.Decoded = t.result.Decoded || err == nil && t.in.coding.Method != compress.None
	return err
}

// fillPiece returns as many of the first chunks as fit in a staging buffer.
func fillPiece(stored []storedChunk) (piece []storedChunk, size int) {
	for i, c := range stored {
		if size+int(c.extent.Size) > stagedPieceBytes {
			return stored[:i], size
		}
		size += int(c.extent.Size)
	}
	return stored, size
}

// read puts chunks end to end in dst, with one read for each run that lies so in the file.
func (t *transcoding) read(dst []byte, stored []storedChunk) error {
	for len(stored) > 0 {
		run := stored[0].extent
		for stored = stored[1:]; len(stored) > 0 && stored[0].extent.Offset == run.Offset+run.Size; stored = stored[1:] {
			run.Size += stored[0].extent.Size
		}
		if err := picture.ReadAt(t.source.File(), dst[:run.Size], run.Offset); err != nil {
			return err
		}
		dst = dst[run.Size:]
	}
	return nil
}
