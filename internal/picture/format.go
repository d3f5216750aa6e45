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

// Traits is a set of facts about a format.
type Traits uint32

// The traits.
const (
	// Channels and pages.
	MixesTypes         Traits = 1 << iota // each channel has a sample type of its own
	StoresChannelNames                    // channels keep their names, whatever those are
	FixesOrder                            // readers take the channels for R, G, B and A by their positions
	Stacks                                // a file can hold several pages of one shape
	ChoosesLayout                         // WriteOptions.Layout applies
	ChoosesEndian                         // WriteOptions.BigEndian applies

	// What readers take the samples to mean.
	Premultiplies       // colour is stored multiplied by alpha
	ExpectsStraight     // readers take alpha as straight, whatever the colour is
	Linear              // samples are expected to be linear light, tagged by chromaticities
	CodesLab            // integer L a b has TIFF's coding: L unsigned, a and b signed
	Uint32IsID          // u32 samples are object IDs, not fractions
	HalfPoorlySupported // few programs open the format's half floats

	// Which of the header's metadata is stored.
	Georeferences     // Geo, RPC, Nodata, and the channels' Calibration and Description
	HasWindows        // Windows
	HasAttributes     // Attributes
	StoresProfile     // ICC
	StoresPNGColour   // PNGColour
	StoresAspect      // PixelAspect
	StoresRecord      // Record
	StoresFingerprint // Fingerprint
)

// Has reports whether t includes any of the traits.
func (t Traits) Has(trait Traits) bool { return t&trait != 0 }

// OnePage is the File of a format that has no pages.
func OnePage(open func() Reader) File { return onePage(open) }

type onePage func() Reader

func (onePage) Pages() int                 { return 1 }
func (p onePage) Page(int) (Reader, error) { return p(), nil }
