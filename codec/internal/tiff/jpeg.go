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
	markerBaseline, markerProgressive = 0xc0, 0xc2
	markerHuffman, markerLastFrame    = 0xc4, 0xcf
	markerStart, markerEnd            = 0xd8, 0xd9
	markerScan                        = 0xda
	markerFirstApplication            = 0xe0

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
	if p.samples == 2 || p.samples > 4 {
		return fmt.Errorf("%w: JPEG with %d components", picture.ErrUnsupported, p.samples)
	}
	p.jpegTables, _ = d.field(tagJPEGTables, typeUndefined, typeByte)
	p.jpegYCbCr = d.photometric() == photometricYCbCr && p.samples == 3
	p.blocks = p.source // libtiff ignores the fill order here
	return nil
}

// appendSegments copies a JPEG stream but for its start, end and application markers.
func (p *page) appendSegments(out, stream []byte) ([]byte, error) {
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
		case marker < markerFirstApplication:
			if err := p.checkSegment(marker, stream[:size]); err != nil {
				return nil, err
			}
			out = append(out, stream[:size]...)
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

func (p *page) decodeJPEG(block []byte) (image.Image, error) {
	stream := slices.Concat([]byte{0xff, markerStart}, []byte(jfifSegment+adobeSegment))
	for _, part := range [][]byte{p.jpegTables, block} {
		var err error
		if stream, err = p.appendSegments(stream, part); err != nil {
			return nil, err
		}
	}
	decoded, err := jpeg.Decode(bytes.NewReader(append(stream, 0xff, markerEnd)))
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
	decoded, err := p.decodeJPEG(block)
	if err != nil {
		return nil, err
	}
	y, size := -1, decoded.Bounds().Size()
	return newRowReader(p, func(row []byte) error {
		if y++; y >= size.Y {
			return io.ErrUnexpectedEOF
		}
		row = row[:min(len(row), size.X*p.samples)]
		switch m := decoded.(type) {
		case *image.Gray:
			copy(row, m.Pix[y*m.Stride:])
		case *image.YCbCr:
			joinComponents(row, m, y, p.jpegYCbCr)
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
