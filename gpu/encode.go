package gpu

import (
	"github.com/imgconv/imgconv/gpu/internal/device"
	"github.com/imgconv/imgconv/internal/chunk"
)

// canEncode reports whether the device has a kernel for a coding's compression.
func canEncode(*chunk.Coding) bool { return false }

// An encodeTask is one predicted block, and room for its payload: blockSize bytes, and
// scratch of encodeScratchBytes(blockSize). All three start at multiples of 16.
type encodeTask struct{ block, blockSize, payload, scratch int }

func encodeScratchBytes(blockSize int) int { return blockSize/32*16 + 256 }

// encodeTableBytes is how much of a taskTable each task takes.
const encodeTableBytes = 20

// encodeChunks compresses the blocks, leaves them unchanged, and waits. A size of 0 means
// that the CPU must do that chunk: it wants a search, or would not shrink.
func encodeChunks(_ device.Queue, _ taskTable, _ *chunk.Coding, tasks []encodeTask) (sizes []int, err error) {
	return make([]int, len(tasks)), nil
}
