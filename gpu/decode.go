package gpu

import (
	"image"

	"github.com/imgconv/imgconv/gpu/internal/device"
	"github.com/imgconv/imgconv/internal/chunk"
)

// canDecode reports whether the device has kernels for a coding.
func canDecode(*chunk.Coding) bool { return false }

// A decodeTask is one chunk: its payload in device memory, at any alignment, and where
// its block goes, which is a multiple of 16 bytes.
type decodeTask struct {
	payload, payloadSize, block int
	size                        image.Point
}

// decodeTableBytes is the room that each task needs in the table.
const decodeTableBytes = 32

// decodeChunks leaves at each task's block what [chunk.BlockDecoder.Decode] would, and
// waits for it. ok is false if any chunk is in doubt.
func decodeChunks(queue device.Queue, table taskTable, coding *chunk.Coding, tasks []decodeTask, scratch area) (ok bool, err error) {
	return false, nil
}
