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
	// The mark lies where no tag points, so no program copies it to a file of its own.
	mark      = "\x89imgconv's own\r\n"
	markStart = 16 // after the header of either variant
	dataStart = markStart + 16

	writtenStripBytes = 256 << 10
)

// A writer puts the header, every page's strips and then the directories, in
// that order. It seeks back only for the header of a compressed file.
type writer struct {
	sink   picture.Sink
	header *picture.Header
	variant
	coding                  *coding // nil for none
	level, pages, stripRows int

	// The fields that do not place strips, of the first page and of the others.
	firstFields, laterFields []field
	// Strip i, counted over all pages, lies from bounds[i] to bounds[i+1].
	bounds []int64
	end    int64 // of what has been written
}

// Create starts a little-endian file, a BigTIFF if it has to be.
func Create(sink picture.Sink, header *picture.Header, options picture.WriteOptions) (picture.Writer, error) {
	coding, known := codings[options.Compression]
	if !known {
		return nil, fmt.Errorf("%w: writing a TIFF with compression %q", picture.ErrUnsupported, options.Compression)
	}
	if err := checkWritable(header); err != nil {
		return nil, err
	}
	w := &writer{
		sink: sink, header: header, coding: coding, level: options.Level, pages: max(options.Pages, 1),
		stripRows: min(max(writtenStripBytes/header.RowBytes(), 1), header.Height),
		bounds:    []int64{dataStart}, end: dataStart,
	}
	shared := slices.Concat(pictureFields(header), metadataFields(header), w.storageFields())
	w.firstFields, w.laterFields = captionFields(header, w.pages)
	w.firstFields, w.laterFields = append(w.firstFields, shared...), append(w.laterFields, shared...)
	if coding != nil {
		return w, nil
	}
	for range w.pages {
		for y := 0; y < header.Height; y += w.stripRows {
			w.addStrip(min(w.stripRows, header.Height-y) * header.RowBytes())
		}
	}
	return w, w.writeHeader()
}

func checkWritable(h *picture.Header) error {
	lab := hasLabCoding(h)
	for _, c := range h.Channels {
		if c.Type == sample.Unit16 {
			return fmt.Errorf("%w: a TIFF of %s samples", picture.ErrUnsupported, c.Type)
		}
		if first := h.Channels[0].Type; c.Type != first && !lab {
			return fmt.Errorf("%w: a TIFF with both %s and %s channels", picture.ErrUnsupported, first, c.Type)
		}
	}
	count := len(h.Channels)
	return picture.CheckSize(int64(h.Width), int64(h.Height), int64(count), int64(h.PixelBytes()/max(count, 1)))
}

// writeHeader chooses the variant, once the size of every strip is known.
func (w *writer) writeHeader() error {
	w.variant = classic
	size := func(page int) int64 { return int64(len(w.encodeDirectory(w.fields(page), 0, true))) }
	if w.firstDirectory()+size(0)+int64(w.pages-1)*size(w.pages-1) > math.MaxUint32 {
		w.variant = bigTIFF
	}
	b := appendNumber([]byte("II"), int64(w.version), 2)
	if w.variant == bigTIFF {
		b = appendNumber(b, int64(w.offsetSize), 4)
	}
	b = appendNumber(b, w.firstDirectory(), w.offsetSize)
	_, err := w.sink.WriteAt(append(appendNumber(b, 0, markStart-len(b)), mark...), 0)
	return err
}

func (w *writer) addStrip(size int) { w.bounds = append(w.bounds, w.dataEnd()+int64(size)) }

func (w *writer) dataEnd() int64 { return w.bounds[len(w.bounds)-1] }

func (w *writer) stripsPerPage() int { return ceilDiv(w.header.Height, w.stripRows) }

// firstDirectory is on an even offset, as all must be.
func (w *writer) firstDirectory() int64 { return (w.dataEnd() + 1) &^ 1 }

func (w *writer) storageFields() []field {
	fields := []field{
		integerField(tagPlanar, typeShort, planarChunky),
		integerField(tagRowsPerStrip, typeLong, int64(w.stripRows)),
	}
	if w.coding == nil {
		return append(fields, integerField(tagCompression, typeShort, compressionNone))
	}
	return append(fields,
		integerField(tagCompression, typeShort, w.coding.code), integerField(tagPredictor, typeShort, w.predictor()))
}

func (w *writer) predictor() int64 {
	if w.header.Channels[0].Type.Float() {
		return predictorFloat
	}
	return predictorHorizontal
}

func (w *writer) fields(page int) []field {
	byteCounts := make([]int64, w.stripsPerPage())
	bounds := w.bounds[page*len(byteCounts):]
	for i := range byteCounts {
		byteCounts[i] = bounds[i+1] - bounds[i]
	}
	fields := w.laterFields
	if page == 0 {
		fields = w.firstFields
	}
	return slices.Concat(fields, []field{
		integerField(tagStripOffsets, w.offsetType, bounds[:len(byteCounts)]...),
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

func (w *writer) Rows() int {
	if w.coding == nil {
		return 1
	}
	return w.stripRows
}

func (w *writer) NewEncoder(memory *buffer.Set) picture.Encoder {
	if w.coding != nil {
		return newStripEncoder(w, memory)
	}
	return &plainEncoder{writer: w, memory: memory, planes: picture.Interleaved(w.header)}
}

func (w *writer) Close() error {
	if strips := w.pages * w.stripsPerPage(); len(w.bounds) != strips+1 || w.end != w.dataEnd() {
		return fmt.Errorf("the %d bytes that the TIFF was given are not its %d strips", w.end-dataStart, strips)
	}
	if w.coding != nil {
		if err := w.writeHeader(); err != nil {
			return err
		}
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
