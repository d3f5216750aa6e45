// Package jpeg decodes the JPEG streams in a TIFF's strips and tiles, through image/jpeg.
package jpeg

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"image/jpeg"
	"io"
	"slices"

	"github.com/imgconv/imgconv/internal/compress/block"
	"github.com/imgconv/imgconv/internal/picture"
)

const (
	markerBaseline, markerExtended            = 0xc0, 0xc1
	markerProgressive                         = 0xc2
	markerHuffman, markerLastFrame            = 0xc4, 0xcf
	markerStart, markerEnd                    = 0xd8, 0xd9
	markerScan                                = 0xda
	markerFirstRestart, markerRestartInterval = 0xd0, 0xdd
	markerJFIF, markerAdobe                   = 0xe0, 0xee // the first is also the first of the application markers

	// These replace a stream's own application segments, so that image/jpeg converts no colours.
	jfifSegment  = "\xff\xe0\x00\x07JFIF\x00"
	adobeSegment = "\xff\xee\x00\x0eAdobe\x00\x64\x00\x00\x00\x00\x00"

	// Writers pad a block to whole JPEG units, or a short picture to a whole strip.
	maxUnitSide, sparePixels = 32, 1 << 20
)

// Options describe the blocks of a page.
type Options struct {
	Tables        []byte // the segments that all blocks share
	Width, Height int    // of a block
	Samples       int    // in a pixel, from 1 to 4
	// MinWidth is the narrowest frame to accept, and MaxBytes the most that the file could hold.
	MinWidth, MaxBytes int
	// YCbCr asks for a conversion to RGB. TaggedRGB asks for it only of the streams
	// that themselves say that they are YCbCr.
	YCbCr, TaggedRGB bool
}

// colourHints are what a stream itself says of its three components.
type colourHints struct{ saysYCbCr, saysRGB bool }

func (c *colourHints) note(marker byte, body []byte) {
	const transform, firstComponent = 11, 6
	switch {
	case marker == markerJFIF && bytes.HasPrefix(body, []byte("JFIF")):
		c.saysYCbCr = true
	case marker == markerAdobe && bytes.HasPrefix(body, []byte("Adobe")) && len(body) > transform:
		c.saysRGB, c.saysYCbCr = c.saysRGB || body[transform] == 0, body[transform] == 1
	case marker >= markerBaseline && marker <= markerProgressive && len(body) >= firstComponent+3*3:
		// Each component has a name and its sampling. Only chroma is ever subsampled.
		components := body[firstComponent:]
		c.saysRGB = c.saysRGB || components[0] == 'R'
		c.saysYCbCr = c.saysYCbCr || components[1] != components[4]
	}
}

// appendSegments copies a JPEG stream but for its start, end and application markers.
func (o *Options) appendSegments(out, stream []byte, hints *colourHints) ([]byte, error) {
	for len(stream) >= 4 && stream[0] == 0xff && stream[1] != markerEnd {
		marker, size := stream[1], 2+int(binary.BigEndian.Uint16(stream[2:]))
		switch {
		case marker == 0xff:
			size = 1
		case marker == markerStart:
			size = 2
		case marker == markerScan:
			return append(out, stream...), nil
		case size > len(stream):
			return nil, io.ErrUnexpectedEOF
		case size < 4:
			return nil, errors.New("a JPEG segment is shorter than its length field")
		case marker < markerJFIF:
			if err := o.checkSegment(marker, stream[:size]); err != nil {
				return nil, err
			}
			out = append(out, stream[:size]...)
			fallthrough
		default:
			hints.note(marker, stream[4:size])
		}
		stream = stream[size:]
	}
	return out, nil
}

// checkSegment refuses a frame header that does not fit the block, before image/jpeg allocates for it.
func (o *Options) checkSegment(marker byte, segment []byte) error {
	switch {
	case marker < markerBaseline || marker > markerLastFrame || marker == markerHuffman:
		return nil
	case marker > markerProgressive:
		return fmt.Errorf("%w: lossless or arithmetic JPEG (marker %#x)", picture.ErrUnsupported, marker)
	case len(segment) < 10:
		return io.ErrUnexpectedEOF
	}
	height, width := int(binary.BigEndian.Uint16(segment[5:])), int(binary.BigEndian.Uint16(segment[7:]))
	padded := min((o.Width+maxUnitSide)*(o.Height+maxUnitSide), o.MaxBytes/o.Samples)
	most := max(padded, sparePixels)
	if width < o.MinWidth || width*height > most || int(segment[9]) != o.Samples {
		return fmt.Errorf("%w: a JPEG of %dx%dx%d in a block of %dx%dx%d",
			picture.ErrDamaged, width, height, segment[9], o.Width, o.Height, o.Samples)
	}
	return nil
}

func (o *Options) decode(block []byte, hints *colourHints) (image.Image, error) {
	var stream []byte
	for _, part := range [][]byte{o.Tables, block} {
		var err error
		if stream, err = o.appendSegments(stream, part, hints); err != nil {
			return nil, err
		}
	}
	if o.Samples == 2 {
		return decodePair(stream)
	}
	return decodeStream(stream)
}

func decodeStream(segments []byte) (image.Image, error) {
	stream := slices.Concat([]byte{0xff, markerStart}, []byte(jfifSegment+adobeSegment), segments, []byte{0xff, markerEnd})
	decoded, err := jpeg.Decode(bytes.NewReader(stream))
	if errors.As(err, new(jpeg.UnsupportedError)) {
		return nil, fmt.Errorf("%w: %w", picture.ErrUnsupported, err)
	}
	return decoded, err
}

// NewReader decodes one block, and delivers its rows with their samples interleaved.
func NewReader(src io.Reader, o *Options) (io.Reader, error) {
	data, err := io.ReadAll(src)
	if err != nil {
		return nil, err
	}
	var hints colourHints
	decoded, err := o.decode(data, &hints)
	if err != nil {
		return nil, err
	}
	// Some writers put an ordinary JPEG, which is YCbCr, in a TIFF that they tag RGB.
	toRGB := o.YCbCr || o.TaggedRGB && hints.saysYCbCr && !hints.saysRGB
	y, size := -1, decoded.Bounds().Size()
	return block.NewRowReader(o.Width*o.Samples, func(row []byte) error {
		if y++; y >= size.Y {
			return io.ErrUnexpectedEOF
		}
		row = row[:min(len(row), size.X*o.Samples)]
		switch m := decoded.(type) {
		case *image.Gray:
			copy(row, m.Pix[y*m.Stride:])
		case greyPair:
			for x := range len(row) / 2 {
				row[2*x], row[2*x+1] = m.Pix[y*m.Stride+x], m.second.Pix[y*m.second.Stride+x]
			}
		case *image.YCbCr:
			joinComponents(row, m, y, toRGB)
		case *image.CMYK:
			for i := range row {
				row[i] = ^m.Pix[y*m.Stride+i] // image/jpeg inverts, as Adobe's own files need
			}
		default:
			return fmt.Errorf("%w: a JPEG whose later markers change its colour model", picture.ErrUnsupported)
		}
		return nil
	}), nil
}
