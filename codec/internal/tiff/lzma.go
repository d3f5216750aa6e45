package tiff

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"io"

	"github.com/ulikunitz/xz/lzma"
)

const (
	xzSignature   = "\xfd7zXZ\x00"
	xzHeaderBytes = 12

	xzDelta, xzLZMA2 = 0x03, 0x21

	maxDictionaryBytes = 64 << 20 // that of the strongest preset
)

// openLZMA reads an xz stream. libtiff puts a delta filter in it, which the xz
// package refuses, so the headers are parsed here.
func openLZMA(p *page, src byteSource) (io.Reader, error) {
	distance, err := readXZHeaders(src)
	if err != nil {
		return nil, err
	}
	size := min(max(p.blockHeight*p.storedRowBytes(), lzma.MinDictCap), maxDictionaryBytes)
	r, err := lzma.Reader2Config{DictCap: size}.NewReader2(src)
	if err != nil || distance == 0 {
		return r, err
	}
	return &deltaReader{source: r, distance: byte(distance)}, nil
}

// readXZHeaders gives the distance of the first block's delta filter, or 0.
func readXZHeaders(src io.Reader) (distance int, err error) {
	var head [xzHeaderBytes + 1]byte
	if _, err := io.ReadFull(src, head[:]); err != nil {
		return 0, err
	}
	if !bytes.HasPrefix(head[:], []byte(xzSignature)) || head[xzHeaderBytes] == 0 {
		return 0, damaged("%q does not start an xz block", head)
	}
	block := append(head[xzHeaderBytes:], make([]byte, 4*int(head[xzHeaderBytes])+3)...)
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
