package gpu

import "github.com/imgconv/imgconv/gpu/internal/device"

// An area is a range of a queue's device memory. It starts at a multiple of 256 bytes,
// and kernels may read up to 256 bytes past its end.
type area struct{ at, size int }

func (a area) next(size int) area { return area{alignUp(a.at+a.size+areaGap, areaGap), size} }

// A workspace is a slot with more device memory, in which one page is transcoded a
// segment of rows at a time. The two large areas take turns:
//
//	step      reads    writes
//	upload             first   (payloads)
//	decode    first    second  (blocks)
//	convert   second   first   (the output's blocks)
//	predict   first    second
//	encode    second   first   (payloads)
const (
	// areaBytes holds a 4K frame of three 16-bit channels as one segment.
	areaBytes = 60 << 20
	// tableBytes holds the tasks of a segment, and after them the flags of [kernels.LitTest].
	tableBytes = 1 << 20
	maxTasks   = (tableBytes - areaGap) / max(decodeTableBytes, encodeTableBytes)
	// areaGap lets kernels read a little past the end of an area.
	areaGap = 256

	// Inflating a strip takes about ten milliseconds however idle the device is, so it
	// takes many pages at once to keep it and the host busy. These fit in a card of 4 GB.
	maxWorkspaces = 16
)

var (
	tableArea      = area{slotBytes, tableBytes}
	firstArea      = tableArea.next(areaBytes)
	secondArea     = firstArea.next(areaBytes)
	scratchArea    = secondArea.next(areaBytes * 5 / 8)
	workspaceBytes = scratchArea.next(0).at
)

// workspaceLimit is how many workspaces a device is given: those that fit in three
// quarters of its memory.
func workspaceLimit(info device.Info) int {
	if info.MaxAllocation < int64(workspaceBytes) {
		return 0
	}
	return int(min(info.Memory*3/4/int64(workspaceBytes), maxWorkspaces))
}

// The words that are set once a sample of the input, or of the output, is not black.
var (
	inputLitFlag  = tableArea.at + tableBytes - 8
	outputLitFlag = inputLitFlag + 4
)
