package picture

import (
	"io"

	"github.com/imgconv/imgconv/internal/buffer"
	"github.com/imgconv/imgconv/internal/sample"
)

// A Source gives random access to the bytes of an input.
type Source interface {
	io.ReaderAt
	Size() int64
}

// A Sink receives the bytes of an output, at any offset.
type Sink = io.WriterAt

// A File is an opened input. Opening it, and a page of it, reads headers only.
type File interface {
	Pages() int
	// Page opens a page, counted from 0.
	Page(index int) (Reader, error)
}

// A Masker is a File that keeps masks beside its pages, as GDAL does in a TIFF.
type Masker interface {
	// Mask opens the mask of a page whose header says that it has one. The mask has
	// the page's stored size and one U8 channel, which is 0 where a pixel is missing.
	Mask(page int) (Reader, error)
}

// A Reader hands out the decoders of one page. Its methods are safe for
// concurrent use.
type Reader interface {
	// Header returns what the page holds. Callers do not change it.
	Header() *Header
	Access() Access
	// NewDecoder returns a decoder for one goroutine, whose large buffers come
	// from memory.
	NewDecoder(memory *buffer.Set) Decoder
}

// Access says which rows are cheap to ask for.
type Access struct {
	// Rows is the height of what is decoded as a whole, such as a tile or a
	// compressed strip; 1 if any row costs the same. A request that splits such
	// a chunk is served, but decodes all of it.
	Rows int
	// Sequential means that the page's decoders share one stream: calls to
	// Decode must not overlap, and each starts where the last one ended. A
	// second pass opens the page anew.
	Sequential bool
	// WorkBytes is the memory that each decoder needs besides the rows that it returns. If
	// there is any, rows are costly, and no more than Rows should be asked for at once.
	WorkBytes int
	// HeldBytes is the memory that the page's decoders share.
	HeldBytes int
}

// A Decoder reads rows.
type Decoder interface {
	// Decode returns rows y to y+rows as whole little-endian samples. The band
	// is valid until the next call. It is read-only: a decoder may serve a later
	// request from the same memory.
	Decode(y, rows int) (Band, error)
}

// A Verifier is a Reader that can check all its stored data in little memory and time,
// however large a picture the header claims.
type Verifier interface {
	Verify() error
}

// A Writer hands out the encoders of one output.
type Writer interface {
	// Rows is the height of what is encoded as a whole. It depends on the
	// header and the options alone. Every flush but a page's last is of a multiple
	// of that many rows, and the file does not depend on which multiple.
	Rows() int
	// NewEncoder returns an encoder for one goroutine at a time, whose large
	// buffers come from memory. It is safe for concurrent use.
	NewEncoder(memory *buffer.Set) Encoder
	// Close completes the file, once every row has been flushed.
	Close() error
}

// A Warner is a Writer whose format may be unable to hold some of the samples that it is
// given.
type Warner interface {
	// Warnings says what was lost, once the writer is closed.
	Warnings() []string
}

// An Encoder gathers consecutive bands of one page, by one or more rounds of
// Band and Encode, and then writes them with Flush.
type Encoder interface {
	// Band returns memory for the caller to fill with that many rows, starting at row y.
	// It may return fewer rows, so that they stay in the cache until Encode.
	Band(page, y, rows int) Band
	// Encode converts the filled band to its stored form. Different encoders run it at the
	// same time, so the heavy work belongs here and not in Flush.
	Encode() error
	// Flush writes what was gathered. A writer's encoders are flushed one at a
	// time, in the order of their pages and rows.
	Flush() error
}

// Layout is the order of the samples in a file that does not name its own.
type Layout string

// The layouts. The empty one leaves the choice to the format.
const (
	LayoutInterleaved Layout = "interleaved"
	LayoutPlanar      Layout = "planar"
	LayoutStack       Layout = "stack" // planes that are pages
)

// ReadOptions are the user's options for reading an input.
type ReadOptions struct {
	// Name is the input's path. The name of a .hgt file gives its place on the Earth.
	Name string
	Raw  RawOptions
	// Unit16 says that 16-bit samples of no stated meaning are unit16 codes.
	Unit16 bool
	// Stored asks for the numbers as they are, with no palette or inversion.
	Stored bool
}

// Meaning returns the type that samples stored as t are read as, in a format
// that has no name for unit16.
func (o ReadOptions) Meaning(t sample.Type) sample.Type {
	if o.Unit16 && t == sample.U16 {
		return sample.Unit16
	}
	return t
}

// RawOptions describe an input that has no header. A zero field was not given.
type RawOptions struct {
	Width, Height, Channels int
	Type                    sample.Type
	Endian                  string // "little" or "big"
	Offset, Stride, Trailer int64
	Layout                  Layout
	Packing                 Packing // It is given in place of Type.
}

// A Packing is a way in which sensors store samples of 10 or 12 bits with no bits to spare.
type Packing string

// The first three packings are GenICam's, and the others are RAW10 and RAW12 of MIPI CSI-2.
const (
	Mono10p      Packing = "mono10p"
	Mono12p      Packing = "mono12p"
	Mono12Packed Packing = "mono12packed"
	MIPI10       Packing = "mipi10"
	MIPI12       Packing = "mipi12"
)

// Packings lists the names of the packings.
func Packings() []string {
	return []string{string(Mono10p), string(Mono12p), string(Mono12Packed), string(MIPI10), string(MIPI12)}
}

// WriteOptions are the user's options for writing an output. They have already been
// checked against what the format offers.
type WriteOptions struct {
	Pages int  // at least 1; each has the same header
	Stack bool // pages were asked for, even if there is only one
	// Axes arrange the pages, if that is known. Hyperstack asks for T and Z in an array's shape.
	Axes       *Axes
	Hyperstack bool
	// Parts, if set, has the header of each page, for a format whose pages may differ.
	Parts       []*Header
	Compression string
	// Grain is how many samples the backend prefers to convert at once. A writer that can
	// choose the height of its bands aims for that.
	Grain     int
	Level     int     // from 1, the fastest, to 9, the smallest; 0 for the default
	DWALevel  float64 // how much DWA loses; 0 for the default
	Layout    Layout
	BigEndian bool
}

// Lossy reports whether the compression changes samples.
func (o WriteOptions) Lossy() bool { return o.Compression == "dwaa" || o.Compression == "dwab" }
