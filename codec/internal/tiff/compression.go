package tiff

import (
	"bytes"
	"io"

	"github.com/imgconv/imgconv/internal/compress/inflate"
	"github.com/imgconv/imgconv/internal/compress/lzw"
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
	newDecompressor func(*page) decompressor
	// check is for the compressions that know of pixels, and suit only some pages.
	check func(*page, *directory) error
}

// bitPerRow is the maxExpansion of a compression in which a bit can stand for a row.
const bitPerRow = 0

var zlibStream = &compression{"deflate", 1032, func(*page) decompressor { return new(inflater) }, nil}

var compressions = map[int64]*compression{
	compressionNone:    nil,
	compressionFaxRuns: {"CCITT RLE", bitPerRow, opening(openFaxRuns), checkFax},
	compressionFax3:    {"CCITT fax 3", bitPerRow, opening(openFax3), checkFax},
	compressionFax4:    {"CCITT fax 4", bitPerRow, opening(openFax4), checkFax},
	compressionLZW:     {"lzw", lzw.MaxExpansion, func(*page) decompressor { return new(lzwDecoder) }, nil},
	7:                  {"jpeg", 2048, opening(openJPEG), checkJPEG},
	compressionDeflate: zlibStream,
	32773:              {"packbits", 64, func(*page) decompressor { return new(unpacker) }, nil},
	32946:              zlibStream,
	34925:              {"lzma", 8192, opening(openLZMA), nil},
	compressionZstd:    {"zstd", 32768, newZstdDecoder, nil},
	50013:              zlibStream, // PixTIFF's number for it
}

var unreadCompressions = map[int64]string{
	6: "old JPEG", 32766: "NeXT", 32771: "CCITT RLE in words", 32809: "ThunderScan", 32909: "PixarLog",
	33003: "JPEG 2000", 33005: "JPEG 2000", 34661: "JBIG", 34676: "SGILog", 34677: "SGILog24",
	34712: "JPEG 2000", 34887: "LERC", 34892: "lossy JPEG", 34933: "PNG", 34934: "JPEG XR",
	50001: "WebP", 50002: "JPEG XL", 52546: "JPEG XL",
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

// An opener is a decompressor that makes a new reader for each block.
type opener struct {
	io.Reader
	page *page
	open func(*page, byteSource) (io.Reader, error)
}

func opening(open func(*page, byteSource) (io.Reader, error)) func(*page) decompressor {
	return func(p *page) decompressor { return &opener{page: p, open: open} }
}

func (o *opener) decompress(dst, src []byte) error { return streamBlock(o, dst, bytes.NewReader(src)) }

func (o *opener) start(src byteSource) (err error) {
	o.Reader, err = o.open(o.page, src)
	return err
}

func (o *opener) finish() error {
	if checked, ok := o.Reader.(interface{ verify() error }); ok {
		return checked.verify()
	}
	return nil
}

// A rowReader delivers a block that is decoded a row at a time.
type rowReader struct {
	row, pending []byte
	next         func(row []byte) error
}

func newRowReader(p *page, next func(row []byte) error) io.Reader {
	return &rowReader{row: make([]byte, p.storedRowBytes()), next: next}
}

func (r *rowReader) Read(dst []byte) (int, error) {
	if len(r.pending) == 0 {
		if err := r.next(r.row); err != nil {
			return 0, err
		}
		r.pending = r.row
	}
	n := copy(dst, r.pending)
	r.pending = r.pending[n:]
	return n, nil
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
