package picture

import "github.com/imgconv/imgconv/internal/sample"

// Format is one row of the format table: how to read and write a kind of file,
// and what the planner must know of it.
type Format struct {
	Name       string
	Extensions []string // in lower case, with the dot; the first is the usual one

	// Sniff recognises the file's first bytes. It is nil if there is no header.
	Sniff func(head []byte) bool
	Open  func(Source, ReadOptions) (File, error)
	// Create is nil if the format is only read.
	Create func(Sink, *Header, WriteOptions) (Writer, error)
	// IsOurs reports whether imgconv wrote a file, in a format that masters are kept in.
	IsOurs func(Source) bool
	// ParseAttribute reads NAME=VALUE, in a format that has attributes.
	ParseAttribute func(text string) (Attribute, error)

	Types        []sample.Type // what it writes, smallest first
	Compressions []string      // the first is the default
	Nodata       *float64      // the nodata value that the format itself fixes
	Traits
}

// Traits is a set of things that a format does.
type Traits uint32

// The traits.
const (
	Premultiplies   Traits = 1 << iota // colour is stored multiplied by alpha
	MixesTypes                         // each channel has a type of its own
	Stacks                             // a file holds several pages
	ChoosesLayout                      // WriteOptions.Layout applies
	ChoosesEndian                      // WriteOptions.BigEndian applies
	CodesLab                           // integer L a b has TIFF's coding: L unsigned, a and b signed
	Linear                             // samples are expected to be linear light, with chromaticities
	Georeferences                      // Header.Geo is stored
	Frames                             // Header.Windows and Header.Attributes are stored, and u32 samples are IDs
	NotesSettings                      // Header.Settings is stored
	Records                            // the header holds imgconv's record of the source
	ExpectsStraight                    // readers take alpha as straight, whatever the colour is
	ShunsHalf                          // few programs open the format's halves
	StoresProfile                      // Header.ICC is stored
	StoresPNGColour                    // Header.PNGColour is stored
	StoresAspect                       // Header.PixelAspect is stored
	FixesOrder                         // readers take the channels for R, G, B and A by their positions
)

// Has reports whether t includes trait.
func (t Traits) Has(trait Traits) bool { return t&trait != 0 }

// OnePage is the File of a format that has no pages.
func OnePage(open func() Reader) File { return onePage(open) }

type onePage func() Reader

func (onePage) Pages() int                 { return 1 }
func (p onePage) Page(int) (Reader, error) { return p(), nil }
