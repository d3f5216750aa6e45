package tiff

import (
	"io"

	"github.com/imgconv/imgconv/codec/internal/inflate"
	"github.com/imgconv/imgconv/codec/internal/lzw"
)

// A decompressor is reused from block to block. A block may hold more than is
// asked of it, such as the rows of a tile that lie below the picture.
type decompressor interface {
	// decompress fills dst from a whole block.
	decompress(dst, src []byte) error

	// start begins a block that Read then delivers.
	start(src byteSource) error
	io.Reader
	// finish verifies the block's checksum, if it has one.
	finish() error
}

// A byteSource needs no further buffering.
type byteSource interface {
	io.Reader
	io.ByteReader
}

type compression struct {
	name            string
	maxExpansion    int64 // the most bytes that one stored byte can stand for
	newDecompressor func() decompressor
}

var deflate = &compression{"deflate", 1032, func() decompressor { return new(inflater) }}

var compressions = map[int64]*compression{
	compressionNone: nil,
	5:               {"lzw", lzw.MaxExpansion, func() decompressor { return new(lzwDecoder) }},
	8:               deflate,
	32773:           {"packbits", 64, func() decompressor { return new(unpacker) }},
	32946:           deflate,
}

var unreadCompressions = map[int64]string{
	2: "CCITT RLE", 3: "CCITT fax 3", 4: "CCITT fax 4", 6: "old JPEG", 7: "JPEG",
	32766: "NeXT", 32809: "ThunderScan", 32909: "PixarLog", 34661: "JBIG",
	34676: "SGILog", 34677: "SGILog24", 34712: "JPEG 2000", 34887: "LERC", 34925: "LZMA",
	50000: "zstd", 50001: "WebP", 50002: "JPEG XL", 52546: "JPEG XL",
}

func findCompression(code int64) (*compression, error) {
	c, ok := compressions[code]
	if !ok {
		return nil, refuse("compression", code, unreadCompressions)
	}
	return c, nil
}

// streamBlock is decompress for a decompressor that has only the streaming form.
func streamBlock(d decompressor, dst []byte, src byteSource) error {
	if err := d.start(src); err != nil {
		return err
	}
	if _, err := io.ReadFull(d, dst); err != nil {
		return err
	}
	return d.finish()
}

type lzwDecoder struct{ lzw.Decoder }

func (d *lzwDecoder) decompress(dst, src []byte) error { return d.Decode(dst, src) }

func (d *lzwDecoder) start(src byteSource) error {
	d.Reset(src)
	return nil
}

func (*lzwDecoder) finish() error { return nil }

type inflater struct{ inflate.Decoder }

func (f *inflater) decompress(dst, src []byte) error {
	n, err := f.Decode(dst, src)
	if err == nil && n < len(dst) {
		return io.ErrUnexpectedEOF
	}
	return err
}

func (f *inflater) start(src byteSource) error {
	f.Reset(src)
	return nil
}

func (f *inflater) finish() error {
	_, err := io.Copy(io.Discard, f)
	return err
}
