// Package ktx2 reads and writes uncompressed 2D textures in Khronos's KTX 2.0 container.
package ktx2

import (
	"bytes"
	"encoding/binary"

	"github.com/imgconv/imgconv/internal/colour"
	"github.com/imgconv/imgconv/internal/sample"
)

const magic = "\xabKTX 20\xbb\r\n\x1a\n"

var le = binary.LittleEndian

// Sniff reports whether a file starts with KTX 2.0's identifier.
func Sniff(head []byte) bool { return bytes.HasPrefix(head, []byte(magic)) }

// A head starts the file. One levelEntry for each level follows, the largest first.
type head struct {
	Magic                        [len(magic)]byte
	VkFormat, TypeSize           uint32
	Width, Height, Depth         uint32
	Layers, Faces, Levels        uint32
	Supercompression             uint32
	DescriptorAt, DescriptorSize uint32
	KeysAt, KeysSize             uint32
	GlobalDataAt, GlobalDataSize uint64
}

type levelEntry struct{ At, Size, UncompressedSize uint64 }

// A descriptor is the basic block of the Khronos Data Format, after the size of all
// blocks. One sampleEntry for each channel follows.
type descriptor struct {
	TotalSize, Kind                   uint32
	Version, BlockSize                uint16
	Model, Primaries, Transfer, Flags uint8
	BlockDimensions                   [4]uint8
	PlaneBytes                        [8]uint8
}

type sampleEntry struct {
	BitOffset        uint16
	LastBit, Channel uint8
	Position         [4]uint8
	Lower, Upper     uint32
}

// These are values of a descriptor's fields.
const (
	descriptorVersion = 2
	modelRGBSDA       = 1
	transferLinear    = 1
	transferSRGB      = 2
	flagPremultiplied = 1
	channelAlpha      = 15
)

// These qualify a sample, in the high bits of its Channel.
const (
	qualifierLinear      = 0x10 // the transfer function does not apply
	qualifierSignedFloat = 0xc0
)

// encodedSpaces are the spaces with sRGB's curve, by a descriptor's number for their primaries.
var encodedSpaces = []struct {
	primaries uint8
	name      string
}{{1, "srgb"}, {10, "p3"}}

// setColour marks samples whose profile has sRGB's curve. Khronos's loader has long
// refused every other curve, so the rest stay marked as linear.
func (d *descriptor) setColour(profile []byte) {
	space, err := colour.ReadProfile(profile)
	if err != nil || !space.HasSRGBCurve() {
		return
	}
	d.Transfer = transferSRGB
	for _, known := range encodedSpaces {
		if space.Same(colour.Named(known.name)) {
			d.Primaries = known.primaries
			return
		}
	}
}

// encodedSpace is nil unless the descriptor names one of [encodedSpaces].
func (d *descriptor) encodedSpace() *colour.Space {
	for _, known := range encodedSpaces {
		if d.Transfer == transferSRGB && d.Primaries == known.primaries {
			return colour.Named(known.name)
		}
	}
	return nil
}

// A texture has no format for grey with alpha, so a swizzle says that red and green are those.
const (
	swizzleKey     = "KTXswizzle"
	greyWithAlpha  = "rrrg"
	orientationKey = "KTXorientation"
)

// A texel is one pixel of a texture.
type texel struct {
	sample.Type
	channels int
}

func (t texel) bytes() int { return t.channels * t.Size() }

// vkFormats are Vulkan's numbers for the UNORM and SFLOAT formats.
var vkFormats = map[texel]uint32{
	{sample.U16, 1}: 70, {sample.U16, 2}: 77, {sample.U16, 4}: 91,
	{sample.F16, 1}: 76, {sample.F16, 2}: 83, {sample.F16, 4}: 97,
	{sample.F32, 1}: 100, {sample.F32, 2}: 103, {sample.F32, 4}: 109,
}
