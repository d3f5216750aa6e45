package tiff

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"hash"
	"hash/crc32"
	"hash/crc64"
	"io"
	"slices"

	"github.com/ulikunitz/xz"
	"github.com/ulikunitz/xz/lzma"
)

const (
	xzSignature   = "\xfd7zXZ\x00"
	xzHeaderBytes = 12
	xzUnlimited   = 1 << 62

	xzDelta, xzLZMA2 = 0x03, 0x21

	maxDictionaryBytes = 64 << 20 // that of the strongest preset
)

// openLZMA reads an xz stream. libtiff puts a delta filter in it, which the xz
// package refuses, so the headers are parsed here.
func openLZMA(p *page, src byteSource) (io.Reader, error) {
	var head [xzHeaderBytes + 1]byte
	if _, err := io.ReadFull(src, head[:]); err != nil {
		return nil, err
	}
	if !bytes.HasPrefix(head[:], []byte(xzSignature)) || head[xzHeaderBytes] == 0 {
		return nil, damaged("%q does not start an xz block", head)
	}
	distance, err := readXZBlockHeader(head[xzHeaderBytes], src)
	if err != nil {
		return nil, err
	}
	stored := &io.LimitedReader{R: src, N: xzUnlimited}
	size := min(max(p.mostDecoded(), lzma.MinDictCap), maxDictionaryBytes)
	var r io.Reader
	if r, err = (lzma.Reader2Config{DictCap: size}).NewReader2(stored); err != nil {
		return nil, err
	}
	if distance != 0 {
		r = &deltaReader{source: r, distance: byte(distance)}
	}
	if check := newXZCheck(head[len(xzSignature)+1]); check != nil {
		r = &checkedXZ{io.TeeReader(r, check), check, stored}
	}
	return r, nil
}

// newXZCheck gives nil for a stream with no check, which is what libtiff writes.
func newXZCheck(kind byte) hash.Hash {
	switch kind {
	case xz.CRC32:
		return crc32.NewIEEE()
	case xz.CRC64:
		return crc64.New(crc64.MakeTable(crc64.ECMA))
	case xz.SHA256:
		return sha256.New()
	}
	return nil
}

// A checkedXZ sums what is read of a block.
type checkedXZ struct {
	io.Reader
	check  hash.Hash
	stored *io.LimitedReader // counts down from xzUnlimited
}

func (x *checkedXZ) verify() error {
	if _, err := io.Copy(io.Discard, x.Reader); err != nil {
		return err
	}
	sum := x.check.Sum(nil)
	if len(sum) < sha256.Size {
		slices.Reverse(sum) // a CRC is stored little-endian
	}
	trailer := make([]byte, int(x.stored.N%4)+len(sum)) // after padding to four bytes
	if _, err := io.ReadFull(x.stored, trailer); err != nil {
		return err
	}
	if !bytes.HasSuffix(trailer, sum) {
		return damaged("an xz block fails its checksum")
	}
	return nil
}

// readXZBlockHeader reads what follows the size byte, and gives the distance of the delta filter, or 0.
func readXZBlockHeader(size byte, src io.Reader) (distance int, err error) {
	block := append([]byte{size}, make([]byte, 4*int(size)+3)...)
	if _, err := io.ReadFull(src, block[1:]); err != nil {
		return 0, err
	}
	end := len(block) - crc32.Size
	if crc32.ChecksumIEEE(block[:end]) != binary.LittleEndian.Uint32(block[end:]) {
		return 0, damaged("an xz block header fails its checksum")
	}
	return parseXZFilters(block[1], block[2:end])
}

func parseXZFilters(flags byte, fields []byte) (distance int, err error) {
	for _, hasSize := range []byte{0x40, 0x80} {
		if flags&hasSize != 0 {
			_, n := binary.Uvarint(fields)
			fields = fields[max(n, 0):]
		}
	}
	// Each of the two filters is an ID, a size of 1 and one byte of properties.
	if len(fields) >= 3 && fields[0] == xzDelta {
		distance, fields = int(fields[2])+1, fields[3:]
	}
	if len(fields) == 0 || fields[0] != xzLZMA2 {
		return 0, unsupported("LZMA with the xz filters %x", fields)
	}
	return distance, nil
}

// A deltaReader adds to each byte the one that came a distance before it.
type deltaReader struct {
	source       io.Reader
	history      [256]byte
	at, distance byte
}

func (r *deltaReader) Read(b []byte) (int, error) {
	n, err := r.source.Read(b)
	for i := range b[:n] {
		b[i] += r.history[r.at-r.distance]
		r.history[r.at] = b[i]
		r.at++
	}
	return n, err
}
