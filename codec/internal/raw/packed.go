package raw

import (
	"encoding/binary"
	"errors"

	"github.com/imgconv/imgconv/internal/picture"
)

// A packing stores samples of 10 or 12 bits in groups that fill whole bytes. Each row
// starts a new group.
type packing struct {
	bits int
	// wholeGroups is set if a row's last group takes all its bytes, even when it is not full.
	wholeGroups bool
	// unpack makes u16 samples of whole groups.
	unpack func(dst, src []byte)
}

var packings = map[picture.Packing]*packing{
	picture.Mono10p:      {10, false, unpackMono10p},
	picture.Mono12p:      {12, false, unpackMono12p},
	picture.Mono12Packed: {12, false, unpackMono12Packed},
	picture.MIPI10:       {10, true, unpackMIPI10},
	picture.MIPI12:       {12, true, unpackMIPI12},
}

// group returns the size of a group. It has a byte for each sample, and one more for
// the bits that are left over.
func (p *packing) group() (samples, bytes int) {
	samples = 8 / (p.bits - 8)
	return samples, samples + 1
}

// size returns the bytes that a row of so many samples takes.
func (p *packing) size(samples int64) int64 {
	if p.wholeGroups {
		perGroup, bytes := p.group()
		return (samples + int64(perGroup) - 1) / int64(perGroup) * int64(bytes)
	}
	return (samples*int64(p.bits) + 7) / 8
}

// unpackRow fills dst with u16 samples from a stored row.
func (p *packing) unpackRow(dst, src []byte) {
	samples, bytes := p.group()
	whole := len(dst) / (2 * samples)
	p.unpack(dst, src[:whole*bytes])
	if rest := dst[whole*2*samples:]; len(rest) > 0 {
		group, unpacked := make([]byte, bytes), make([]byte, 2*samples)
		copy(group, src[whole*bytes:])
		p.unpack(unpacked, group)
		copy(rest, unpacked)
	}
}

// checkPacking refuses what a packed array's description leaves open or contradicts.
func (a Array) checkPacking() error {
	if a.packing == nil {
		return nil
	}
	samples, _ := a.packing.group()
	switch {
	case a.BigEndian:
		return picture.Usage(errors.New("a packed --raw-type has its own byte order: leave out --raw-endian"))
	case !a.packing.wholeGroups && a.Stride == 0 && a.Height > 1 && a.rowSamples()%int64(samples) != 0:
		// GenICam lets the next row start in the same byte, and the size may not tell.
		return picture.Usage(errors.New("packed rows of this width end inside a byte: " +
			"if each starts on a new one, give --raw-stride; rows that share a byte are not read"))
	}
	return nil
}

func unpackMono10p(dst, src []byte) {
	for ; len(src) >= 5; dst, src = dst[8:], src[5:] {
		v := uint64(binary.LittleEndian.Uint32(src)) | uint64(src[4])<<32
		binary.LittleEndian.PutUint64(dst, v&0x3ff|(v>>10&0x3ff)<<16|(v>>20&0x3ff)<<32|(v>>30)<<48)
	}
}

func unpackMono12p(dst, src []byte) {
	for ; len(src) >= 3; dst, src = dst[4:], src[3:] {
		v := uint32(binary.LittleEndian.Uint16(src)) | uint32(src[2])<<16
		binary.LittleEndian.PutUint32(dst, v&0xfff|(v>>12)<<16)
	}
}

func unpackMono12Packed(dst, src []byte) {
	for ; len(src) >= 3; dst, src = dst[4:], src[3:] {
		binary.LittleEndian.PutUint32(dst, join12(src[0], src[2], src[1]))
	}
}

func unpackMIPI12(dst, src []byte) {
	for ; len(src) >= 3; dst, src = dst[4:], src[3:] {
		binary.LittleEndian.PutUint32(dst, join12(src[0], src[1], src[2]))
	}
}

// join12 makes two samples of their high bytes and a byte of their low bits, the first's lowest.
func join12(first, second, low byte) uint32 {
	return uint32(first)<<4 | uint32(low&15) | uint32(second)<<20 | uint32(low>>4)<<16
}

func unpackMIPI10(dst, src []byte) {
	for ; len(src) >= 5; dst, src = dst[8:], src[5:] {
		high := uint64(src[0]) | uint64(src[1])<<16 | uint64(src[2])<<32 | uint64(src[3])<<48
		low := uint64(src[4])
		binary.LittleEndian.PutUint64(dst, high<<2|(low|low<<14|low<<28|low<<42)&0x0003_0003_0003_0003)
	}
}
