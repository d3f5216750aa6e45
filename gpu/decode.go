package gpu

import (
	"image"
	"math"
	"slices"
	"unsafe"

	"github.com/imgconv/imgconv/gpu/internal/device"
	"github.com/imgconv/imgconv/gpu/internal/kernels"
	"github.com/imgconv/imgconv/internal/chunk"
	"github.com/imgconv/imgconv/internal/compress"
	"github.com/imgconv/imgconv/internal/compress/block"
)

// decompressors names the kernel for each method.
var decompressors = map[compress.Method]string{compress.LZW: "decode_lzw", compress.Deflate: "inflate"}

// canDecode reports whether the device has kernels for a coding.
func canDecode(coding *chunk.Coding) bool {
	switch {
	case coding.Method != compress.None && decompressors[coding.Method] == "":
		return false
	case coding.Predictor == chunk.SplitBytes:
		return coding.PixelBytes()%2 == 0
	case coding.Predictor == chunk.NoPredictor && !coding.BigEndian:
		return true
	}
	return !slices.ContainsFunc(coding.Channels, func(c block.Channel) bool { return c.Type.Size() != coding.Channels[0].Type.Size() })
}

// A decodeTask is one chunk: its payload in device memory, at any alignment, and where
// its block goes, which is a multiple of 16 bytes.
type decodeTask struct {
	payload, payloadSize, block int
	size                        image.Point
}

const (
	// decodeTableBytes is the room that each task needs in the table.
	decodeTableBytes = int(unsafe.Sizeof(kernels.DecodeTask{}))
	// The kernels count a payload's bits and weigh a block's bytes in 32-bit numbers.
	maxDecodeBytes = 16 << 20
	// partBytes is how much of a block one work-group copies, swaps or joins.
	partBytes = 32 << 10
	// rowSegments is how many threads sum one channel of a row.
	rowSegments = 32
)

// decodeChunks leaves at each task's block what [chunk.BlockDecoder.Decode] would, and
// waits for it. ok is false if any chunk is in doubt, and then the CPU must judge them.
// scratch is as large as the span of the blocks, and may be where the payloads are.
//
// A zlib stream must fill its block exactly, because its checksum covers any excess. So
// the size of a tile must include the rows that it stores below the picture.
func decodeChunks(queue device.Queue, table taskTable, coding *chunk.Coding, tasks []decodeTask, scratch area) (ok bool, err error) {
	if len(tasks) == 0 {
		return true, nil
	}
	plan := decodePlan{coding: coding, tasks: kernels.View[kernels.DecodeTask](table.host, len(tasks)), table: table.at}
	if !plan.describe(tasks) {
		return false, nil
	}
	plan.decompress()
	plan.restore(scratch)
	err = table.exchange(queue, len(tasks)*decodeTableBytes, func() error {
		for _, launch := range plan.launches {
			if err := queue.Launch(launch); err != nil {
				return err
			}
		}
		return nil
	})
	return err == nil && !slices.ContainsFunc(plan.tasks, func(t kernels.DecodeTask) bool { return t.Refused != 0 }), err
}

// A decodePlan lists the launches that decode a table of tasks.
type decodePlan struct {
	coding   *chunk.Coding
	tasks    []kernels.DecodeTask
	table    int // This is the offset of the tasks in device memory.
	launches []kernels.Launch

	firstBlock, mostBytes, mostRows int
	anyRaw                          bool
}

// describe fills the table, and reports whether the kernels can take every task.
func (p *decodePlan) describe(tasks []decodeTask) bool {
	p.firstBlock = math.MaxInt
	pixelBytes := p.coding.PixelBytes()
	for i, task := range tasks {
		size, rows := task.size.X*task.size.Y*pixelBytes, task.size.Y
		short := p.coding.Method == compress.None && task.payloadSize < size
		if short || size == 0 || max(size, task.payloadSize) > maxDecodeBytes {
			return false
		}
		if p.coding.Predictor == chunk.SplitBytes {
			rows = 1 // Its differences run through the whole block.
		}
		p.tasks[i] = kernels.DecodeTask{
			Payload: uint32(task.payload), PayloadSize: uint32(task.payloadSize),
			Block: uint32(task.block), Size: uint32(size), Rows: uint32(rows),
		}
		if p.coding.IsRaw(task.payloadSize, size) {
			p.tasks[i].Raw, p.anyRaw = 1, true
		}
		p.firstBlock, p.mostBytes, p.mostRows = min(p.firstBlock, task.block), max(p.mostBytes, size), max(p.mostRows, rows)
	}
	return true
}

func (p *decodePlan) decompress() {
	if p.coding.Method == compress.None {
		p.addByParts("copy_stored", kernels.DecodeArgs{Stored: 1})
		return
	}
	p.add(decompressors[p.coding.Method], 1, kernels.DecodeArgs{})
	if p.anyRaw {
		p.addByParts("copy_stored", kernels.DecodeArgs{})
	}
}

// restore undoes the byte order and the predictor.
func (p *decodePlan) restore(scratch area) {
	size, channels := uint32(p.coding.Channels[0].Type.Size()), uint32(len(p.coding.Channels))
	toScratch := uint32(scratch.at - p.firstBlock)
	switch p.coding.Predictor {
	case chunk.SplitBytes:
		p.accumulate(kernels.DecodeArgs{SampleSize: 1, Channels: 1, Segments: kernels.DecodeGroupSize, ToSums: toScratch})
		p.addByParts("join_halves", kernels.DecodeArgs{ToSums: toScratch})
	case chunk.FloatingPoint:
		p.accumulate(kernels.DecodeArgs{SampleSize: 1, Channels: channels, Segments: rowSegments, ToSums: toScratch})
		p.addByParts("join_float_planes", kernels.DecodeArgs{SampleSize: size, ToSums: toScratch})
	case chunk.NoPredictor, chunk.Horizontal:
		if p.coding.BigEndian && size > 1 {
			p.addByParts("swap_bytes", kernels.DecodeArgs{SampleSize: size})
		}
		if p.coding.Predictor == chunk.Horizontal {
			p.accumulate(kernels.DecodeArgs{SampleSize: size, Channels: channels, Segments: rowSegments})
		}
	}
}

func (p *decodePlan) accumulate(args kernels.DecodeArgs) {
	threads := p.mostRows * int(args.Channels*args.Segments)
	p.add("accumulate", (threads-1)/kernels.DecodeGroupSize+1, args)
}

func (p *decodePlan) addByParts(name string, args kernels.DecodeArgs) {
	p.add(name, (p.mostBytes-1)/partBytes+1, args)
}

// add lists a launch with parts work-groups for each task.
func (p *decodePlan) add(name string, parts int, args kernels.DecodeArgs) {
	args.Tasks, args.Parts = uint32(p.table), uint32(parts)
	p.launches = append(p.launches, kernels.ForGroups(kernels.Decode, name, parts*len(p.tasks), kernels.DecodeGroupSize, args))
}
