package deflate

import (
	"encoding/binary"
	"slices"
)

// Header starts a zlib stream. It declares deflate with a window of 32 KiB.
const Header = "\x78\x01"

// AppendSegment is like [Encoder.Append], but compresses src as one part of a longer
// stream: [Header], any number of segments, and then [AppendTrailer]. A segment
// ends on a byte boundary and refers to no bytes before it, as after zlib's full
// flush, so the segments of a stream can be compressed at the same time.
func (e *Encoder) AppendSegment(dst, src []byte, level int, shape Shape) []byte {
	dst = slices.Grow(dst, Bound(len(src)))
	e.out = bitWriter{buf: dst[:cap(dst)], at: len(dst)}
	e.writePlanes(src, e.configure(len(src), level, shape), false)
	e.out.putStored(nil, false)
	return e.out.finish()
}

// Checksum returns the Adler-32 of the bytes that the last segment holds.
func (e *Encoder) Checksum() uint32 { return e.checksum }

// AppendTrailer ends a stream of segments, given the Adler-32 of all that they hold.
func AppendTrailer(dst []byte, checksum uint32) []byte {
	const emptyFinalBlock = "\x03\x00"
	return binary.BigEndian.AppendUint32(append(dst, emptyFinalBlock...), checksum)
}
