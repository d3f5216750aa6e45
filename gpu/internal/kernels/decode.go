package kernels

import "structs"

// Decode has the kernels that turn a chunk's payload into its block.
var Decode = &Module{"decode", func() string {
	return enum(map[string]int{"MEMBERS": DecodeGroupSize}) + typedef[DecodeTask]() + typedef[DecodeArgs]()
}, []string{"decode.h", "lzw.h", "huffman_decode.h", "inflate.h", "restore.h"}}

// DecodeGroupSize is the number of threads in each work-group of [Decode].
const DecodeGroupSize = 256

// A DecodeTask is one chunk. Payload and Block are offsets in device memory.
type DecodeTask struct {
	_                    structs.HostLayout
	Payload, PayloadSize uint32
	Block, Size, Rows    uint32
	// Raw is 1 if the payload is the block itself, with no predictor or byte order to undo.
	Raw uint32
	// A decompressor sets Refused if it cannot vouch for the block.
	Refused uint32
}

// DecodeArgs are the arguments of every kernel of [Decode].
type DecodeArgs struct {
	_ structs.HostLayout
	// Tasks is the offset of the first task. Parts work-groups share each.
	Tasks, Parts uint32
	// Stored is 1 if the chunks are not compressed.
	Stored uint32
	// SampleSize is the size of what is swapped, summed, or joined from planes.
	SampleSize uint32
	// A row has Channels interleaved series of differences. Each series is divided among
	// Segments threads, which is a power of two.
	Channels, Segments uint32
	// ToSums leads from a block to where its sums go, modulo 2³². It is 0 to sum in place.
	ToSums uint32
}
