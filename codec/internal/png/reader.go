package png

import (
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/imgconv/imgconv/internal/picture"
	"github.com/imgconv/imgconv/internal/sample"
)

// depths lists those that each colour type may have.
var depths = map[uint8][]uint8{
	0: {1, 2, 4, 8, 16}, hasColour: {8, 16}, hasColour | hasPalette: {1, 2, 4, 8},
	hasAlpha: {8, 16}, hasColour | hasAlpha: {8, 16},
}

type file struct {
	ihdr
	source  picture.Source
	header  picture.Header
	palette []byte // R G B of each index; nil if indices are read as they are
	// transparency is the alpha of each index, or the one colour that is clear.
	transparency []byte
	firstData    chunk
	animated     bool
}

// Open reads every chunk but those of the samples.
func Open(source picture.Source, options picture.ReadOptions) (picture.File, error) {
	f := &file{source: source}
	for offset := int64(len(magic)); f.firstData.name == ""; {
		c, err := readChunk(source, offset)
		if err == nil {
			err = f.take(c)
		}
		if err != nil {
			return nil, err
		}
		offset = c.end()
	}
	if err := f.takeTrailing(); err != nil {
		return nil, err
	}
	switch {
	case !slices.Contains(depths[f.Colour], f.Depth) || f.Compression != 0 || f.Filter != 0 || f.Interlace > 1:
		return nil, fmt.Errorf("%w: no PNG has the header %+v", picture.ErrDamaged, f.ihdr)
	case f.Colour&hasPalette != 0 && f.palette == nil:
		return nil, fmt.Errorf("%w: the palette is missing", picture.ErrDamaged)
	}
	f.describe(options.Stored)
	if err := f.checkSize(); err != nil {
		return nil, err
	}
	return picture.OnePage(func() picture.Reader { return &reader{file: f} }), nil
}

func (f *file) take(c chunk) (err error) {
	switch c.name {
	case "IHDR":
		var b []byte
		if b, err = c.data(f.source); err == nil && len(b) == binary.Size(f.ihdr) {
			_, err = binary.Decode(b, be, &f.ihdr)
		}
	case "PLTE":
		f.palette, err = c.data(f.source)
	case "acTL":
		f.animated = true
	case "IDAT":
		f.firstData = c
	default:
		if c.name[0]&0x20 == 0 { // in upper case, which marks what cannot be skipped
			return fmt.Errorf("%w: a %q chunk before the samples", picture.ErrUnsupported, c.name)
		}
		err = f.takeAncillary(c)
	}
	return err
}

// takeTrailing reads what follows the samples: text, Exif and an animation's other
// frames. Where the chunks break off it stops, and the decoder reports the damage.
func (f *file) takeTrailing() error {
	frames := 0
	for c, broken := f.firstData, error(nil); broken == nil && c.name != "IEND"; c, broken = readChunk(f.source, c.end()) {
		switch c.name {
		case "fcTL":
			frames++
		case "tEXt", "zTXt", "iTXt", "eXIf":
			if err := f.takeAncillary(c); err != nil {
				return err
			}
		}
	}
	if f.animated && frames > 0 {
		f.warn(fmt.Sprintf("only the still picture of an animated PNG is read, not its other frames (%d)", frames))
	}
	return nil
}

func (f *file) warn(text string) {
	if !slices.Contains(f.header.Warnings, text) {
		f.header.Warnings = append(f.header.Warnings, text)
	}
}

// describe settles what the decoders deliver.
func (f *file) describe(stored bool) {
	h, t, colours := &f.header, sample.U8, picture.Grey
	h.Width, h.Height, h.Storage = int(f.Width), int(f.Height), "deflate"
	if f.Interlace != 0 {
		h.Storage += ", interlaced"
	}
	indexed := f.Colour&hasPalette != 0
	if !indexed || stored {
		f.palette = nil
	}
	if f.palette == nil && (indexed || f.Colour&hasAlpha != 0) {
		f.transparency = nil
	}
	if !indexed && f.transparency != nil && len(f.transparency) != 2*f.samples() {
		f.transparency = nil
		f.warnOfDamage("tRNS")
	}
	if f.Depth == 16 {
		t = sample.U16
	} else if f.Depth < 8 && f.palette == nil {
		h.Bits = int(f.Depth)
	}
	if f.palette != nil || f.samples() >= len(picture.RGB) {
		colours = picture.RGB
	}
	h.Channels = picture.NameChannels(t, len(colours), colours, -1)
	if f.Colour&hasAlpha != 0 || f.transparency != nil {
		h.Channels, h.Alpha = append(h.Channels, picture.Channel{Name: picture.AlphaName, Type: t}), picture.Straight
	}
}

func (f *file) checkSize() error {
	const maxExpansion = 1032 // of deflate
	h := &f.header
	if err := picture.CheckSize(int64(f.Width), int64(f.Height), int64(len(h.Channels)), int64(h.Channels[0].Type.Size())); err != nil {
		return err
	}
	return picture.CheckExtent(f.source, f.firstData.offset, int64(h.Height)*int64(f.rowBytes(h.Width))/maxExpansion)
}
