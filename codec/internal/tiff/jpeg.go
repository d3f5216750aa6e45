package tiff

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/jpeg"
	"io"
	"slices"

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

	// With these in place of its own, a stream's components come out unconverted.
	jfifSegment  = "\xff\xe0\x00\x07JFIF\x00"
	adobeSegment = "\xff\xee\x00\x0eAdobe\x00\x64\x00\x00\x00\x00\x00"

	// Writers pad a block to whole JPEG units, or a short picture to a whole strip.
	jpegUnit, jpegSparePixels = 32, 1 << 20
)

func checkJPEG(p *page, d *directory) error {
	if p.depth != 8 {
		return fmt.Errorf("%w: %d-bit JPEG", picture.ErrUnsupported, p.depth)
	}
	if p.samples > 4 {
		return fmt.Errorf("%w: JPEG with %d components", picture.ErrUnsupported, p.samples)
	}
	p.jpegTables, _ = d.field(tagJPEGTables, typeUndefined, typeByte)
	p.jpegYCbCr = d.photometric() == photometricYCbCr && p.samples == 3
	p.jpegRGB = d.photometric() == photometricRGB && p.samples == 3
	p.blocks = p.source // libtiff ignores the fill order here
	return nil
}

// jpegClues are what a stream itself says of its three components.
type jpegClues struct{ saysYCbCr, saysRGB bool }

func (c *jpegClues) note(marker byte, body []byte) {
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
func (p *page) appendSegments(out, stream []byte, clues *jpegClues) ([]byte, error) {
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
			if err := p.checkSegment(marker, stream[:size]); err != nil {
				return nil, err
			}
			out = append(out, stream[:size]...)
			fallthrough
		default:
			clues.note(marker, stream[4:size])
		}
		stream = stream[size:]
	}
	return out, nil
}

// checkSegment holds a frame's header to the block's shape, before it can claim memory.
func (p *page) checkSegment(marker byte, segment []byte) error {
	switch {
	case marker < markerBaseline || marker > markerLastFrame || marker == markerHuffman:
		return nil
	case marker > markerProgressive:
		return fmt.Errorf("%w: lossless or arithmetic JPEG (marker %#x)", picture.ErrUnsupported, marker)
	case len(segment) < 10:
		return io.ErrUnexpectedEOF
	}
	height, width := int(binary.BigEndian.Uint16(segment[5:])), int(binary.BigEndian.Uint16(segment[7:]))
	padded := min((p.blockWidth+jpegUnit)*(p.blockHeight+jpegUnit), int(p.source.Size()*p.compression.maxExpansion)/p.samples)
	most := max(padded, jpegSparePixels)
	if width < min(p.blockWidth, p.header.Width) || width*height > most || int(segment[9]) != p.samples {
		return fmt.Errorf("%w: a JPEG of %dx%dx%d in a block of %dx%dx%d",
			picture.ErrDamaged, width, height, segment[9], p.blockWidth, p.blockHeight, p.samples)
	}
	return nil
}

func (p *page) decodeJPEG(block []byte, clues *jpegClues) (image.Image, error) {
	var stream []byte
	for _, part := range [][]byte{p.jpegTables, block} {
		var err error
		if stream, err = p.appendSegments(stream, part, clues); err != nil {
			return nil, err
		}
	}
	if p.samples == 2 {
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

func openJPEG(p *page, src byteSource) (io.Reader, error) {
	block, err := io.ReadAll(src)
	if err != nil {
		return nil, err
	}
	var clues jpegClues
	decoded, err := p.decodeJPEG(block, &clues)
	if err != nil {
		return nil, err
	}
	// Some writers put an ordinary JPEG, which is YCbCr, in a TIFF that they tag RGB.
	toRGB := p.jpegYCbCr || p.jpegRGB && clues.saysYCbCr && !clues.saysRGB
	y, size := -1, decoded.Bounds().Size()
	return newRowReader(p, func(row []byte) error {
		if y++; y >= size.Y {
			return io.ErrUnexpectedEOF
		}
		row = row[:min(len(row), size.X*p.samples)]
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

// chromaSteps gives the pixels across and down that share a chroma sample.
var chromaSteps = map[image.YCbCrSubsampleRatio]image.Point{
	image.YCbCrSubsampleRatio444: {1, 1}, image.YCbCrSubsampleRatio422: {2, 1},
	image.YCbCrSubsampleRatio420: {2, 2}, image.YCbCrSubsampleRatio440: {1, 2},
	image.YCbCrSubsampleRatio411: {4, 1}, image.YCbCrSubsampleRatio410: {4, 2},
}

// chromaNeighbours gives the two chroma samples that make a pixel's, three parts to one.
func chromaNeighbours(at, step, size int) (near, far int) {
	if step != 2 {
		return at / step, at / step
	}
	return at / 2, min(max(at/2+at%2*2-1, 0), (size-1)/2)
}

// joinComponents interleaves a row. Halved chroma is interpolated, as libjpeg does.
func joinComponents(row []byte, m *image.YCbCr, y int, toRGB bool) {
	step := chromaSteps[m.SubsampleRatio]
	nearRow, farRow := chromaNeighbours(y, step.Y, m.Rect.Dy())
	nearRow, farRow = nearRow*m.CStride, farRow*m.CStride
	for x, luma := range m.Y[y*m.YStride:][:len(row)/3] {
		near, far := chromaNeighbours(x, step.X, m.Rect.Dx())
		blend := func(c []byte) byte {
			return byte((9*int(c[nearRow+near]) + 3*(int(c[nearRow+far])+int(c[farRow+near])) + int(c[farRow+far]) + 8) >> 4)
		}
		a, b, c := luma, blend(m.Cb), blend(m.Cr)
		if toRGB {
			a, b, c = color.YCbCrToRGB(a, b, c)
		}
		row[3*x], row[3*x+1], row[3*x+2] = a, b, c
	}
}
