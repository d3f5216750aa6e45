package tiff

import (
	"fmt"
	"math"
	"slices"

	"github.com/imgconv/imgconv/internal/buffer"
	"github.com/imgconv/imgconv/internal/picture"
	"github.com/imgconv/imgconv/internal/sample"
)

const (
	software = "imgconv"

	dataStart         = 16 // after the header of either variant
	writtenStripBytes = 256 << 10
)

// A writer puts the header, every page's strips and then the directories, in
// that order, so it never seeks back.
type writer struct {
	sink   picture.Sink
	header *picture.Header
	variant
	pages, stripRows int
	end              int64 // of what has been written
}

// Create starts an uncompressed little-endian file, a BigTIFF if it has to be.
func Create(sink picture.Sink, header *picture.Header, options picture.WriteOptions) (picture.Writer, error) {
	if err := checkWritable(header, options); err != nil {
		return nil, err
	}
	w := &writer{
		sink: sink, header: header, variant: classic, pages: max(options.Pages, 1),
		stripRows: min(max(writtenStripBytes/header.RowBytes(), 1), header.Height),
	}
	directoryBytes := int64(len(w.encodeDirectory(w.fields(0), 0, true)))
	if w.firstDirectory()+int64(w.pages)*directoryBytes > math.MaxUint32 {
		w.variant = bigTIFF
	}
	return w, w.write(w.fileHeader())
}

func checkWritable(h *picture.Header, options picture.WriteOptions) error {
	if options.Compression != "" && options.Compression != "none" {
		return unsupported("writing a TIFF with compression %q", options.Compression)
	}
	lab := hasLabCoding(h)
	for _, c := range h.Channels {
		if c.Type == sample.Unit16 {
			return unsupported("a TIFF of %s samples", c.Type)
		}
		if first := h.Channels[0].Type; c.Type != first && !lab {
			return unsupported("a TIFF with both %s and %s channels", first, c.Type)
		}
	}
	count := len(h.Channels)
	return picture.CheckSize(int64(h.Width), int64(h.Height), int64(count), int64(h.PixelBytes()/max(count, 1)))
}

func (w *writer) fileHeader() []byte {
	b := appendNumber([]byte("II"), int64(w.version), 2)
	if w.variant == bigTIFF {
		b = appendNumber(b, int64(w.offsetSize), 4)
	}
	b = appendNumber(b, w.firstDirectory(), w.offsetSize)
	return append(b, make([]byte, dataStart-len(b))...)
}

func (w *writer) rowOffset(page, y int) int64 {
	return dataStart + (int64(page)*int64(w.header.Height)+int64(y))*int64(w.header.RowBytes())
}

// firstDirectory is on an even offset, as all must be.
func (w *writer) firstDirectory() int64 { return (w.rowOffset(w.pages, 0) + 1) &^ 1 }

// strips says where a page's strips are.
func (w *writer) strips(page int) (offsets, byteCounts []int64) {
	for y := 0; y < w.header.Height; y += w.stripRows {
		offsets = append(offsets, w.rowOffset(page, y))
		byteCounts = append(byteCounts, int64(min(w.stripRows, w.header.Height-y)*w.header.RowBytes()))
	}
	return offsets, byteCounts
}

func (w *writer) fields(page int) []field {
	offsets, byteCounts := w.strips(page)
	return slices.Concat(pictureFields(w.header), metadataFields(w.header), []field{
		integerField(tagCompression, typeShort, compressionNone),
		integerField(tagPlanar, typeShort, planarChunky),
		integerField(tagRowsPerStrip, typeLong, int64(w.stripRows)),
		integerField(tagStripOffsets, w.offsetType, offsets...),
		integerField(tagStripByteCounts, w.offsetType, byteCounts...),
	})
}

func (w *writer) write(b []byte) error {
	if len(b) == 0 {
		return nil
	}
	n, err := w.sink.WriteAt(b, w.end)
	w.end += int64(n)
	return err
}

func (w *writer) Rows() int { return 1 }

func (w *writer) NewEncoder(memory *buffer.Set) picture.Encoder {
	return &plainEncoder{writer: w, memory: memory, planes: picture.Interleaved(w.header)}
}

func (w *writer) Close() error {
	if want := w.rowOffset(w.pages, 0); w.end != want {
		return fmt.Errorf("the TIFF was given %d bytes of samples, and needs %d", w.end-dataStart, want-dataStart)
	}
	err := w.write(make([]byte, w.firstDirectory()-w.end))
	for page := 0; page < w.pages && err == nil; page++ {
		err = w.write(w.encodeDirectory(w.fields(page), w.end, page == w.pages-1))
	}
	return err
}

// A plainEncoder's bands are the bytes of the file.
type plainEncoder struct {
	writer   *writer
	memory   *buffer.Set
	planes   []picture.Plane
	gathered []byte
}

func (e *plainEncoder) Band(_, _, rows int) picture.Band {
	h := e.writer.header
	start, size := len(e.gathered), rows*h.RowBytes()
	e.gathered = e.memory.Reserve(e.gathered, size)[:start+size]
	return picture.Band{Data: e.gathered[start:], Pitch: h.RowBytes(), Width: h.Width, Rows: rows, Planes: e.planes}
}

func (*plainEncoder) Encode() error { return nil }

func (e *plainEncoder) Flush() error {
	err := e.writer.write(e.gathered)
	e.gathered = e.gathered[:0]
	return err
}
