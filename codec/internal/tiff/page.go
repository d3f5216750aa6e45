package tiff

import (
	"fmt"
	"strings"

	"github.com/imgconv/imgconv/internal/buffer"
	"github.com/imgconv/imgconv/internal/picture"
	"github.com/imgconv/imgconv/internal/sample"
)

const (
	// Compressed strips are streamed when one from each plane, decoded, comes
	// to more than this. A lone strip has no others to decode in parallel with.
	maxHeldStrips    = 4 << 20
	maxHeldLoneStrip = 1 << 20
	// A stream takes about this much memory itself, so it saves none on less.
	streamBytes = 128 << 10
	// Streaming tiles gives up decoding them in parallel, so a row of them is held
	// unless it is very large, or large because the tiles are unusually tall.
	maxHeldTiles, maxHeldTallTiles = 256 << 20, 16 << 20
	tallTile                       = 1024
	// A row of small compressed tiles is held whatever its size.
	maxTileRowBytes = 4 * picture.MaxTileBytes
)

// A page is a grid of blocks, strips or tiles, for each of its planes. A chunky
// page has one plane, which holds every channel.
type page struct {
	*container
	header      *picture.Header
	compression *compression // nil for none
	predictor   int64
	blocks      picture.Source // the file, with the fill order undone
	depth       int            // the bits of a stored sample

	jpegTables  []byte
	jpegYCbCr   bool // the JPEG decoder converts to RGB
	jpegRGB     bool // the tags say RGB, but a JPEG stream may know better
	faxTagsRows bool // a bit before each row says whether it is one- or two-dimensional

	planes, samples, sampleSize int // samples are those of a pixel in one plane

	tiled                   bool
	blockWidth, blockHeight int
	across, down            int
	offsets, byteCounts     integers
	sliceOffset             int64 // added to every offset
	sparse                  bool  // some blocks are left out

	streams *streams // nil unless access is sequential
}

func readPage(d *directory) (*page, error) {
	p := &page{container: d.container, blocks: d.source, depth: int(d.integer(tagBitsPerSample, 1))}
	if d.lenient().integer(tagFillOrder, 1) == fillOrderReversed {
		p.blocks = reversedBits{d.source}
	}
	var err error
	if p.compression, err = findCompression(d.integer(tagCompression, compressionNone)); err != nil {
		return nil, err
	}
	if p.header, err = readHeader(d); err != nil {
		return nil, err
	}
	for _, step := range []func(*directory) error{
		p.readPlanes, p.readPredictor, p.readGrid, p.checkCoding, p.checkSubsampling, p.readBlocks,
	} {
		if err := step(d); err != nil {
			return nil, err
		}
	}
	if p.compression != nil && p.tooLargeToHold() {
		p.streams = &streams{}
	}
	p.header.Storage = p.describe()
	return p, nil
}

func (p *page) readPlanes(d *directory) error {
	p.planes, p.samples, p.sampleSize = 1, len(p.header.Channels), p.sampleType().Size()
	switch planar := d.integer(tagPlanar, planarChunky); {
	case planar == planarSeparate:
		p.planes, p.samples = p.samples, 1
	case planar != planarChunky && p.samples > 1:
		return fmt.Errorf("%w: planar configuration %d", picture.ErrDamaged, planar)
	}
	return nil
}

func (p *page) readPredictor(d *directory) error {
	p.predictor = predictorNone
	packedUnsigned := p.packed() && p.sampleType().Unsigned()
	// A predictor is part of the general-purpose compressions, and libtiff leaves its tag
	// behind on others. But libtiff predicts no packed integers, so there it is meant.
	if p.compression == nil && !packedUnsigned || p.compression != nil && p.compression.check != nil {
		return nil
	}
	p.predictor = max(d.integer(tagPredictor, predictorNone), predictorNone)
	t := p.sampleType()
	if p.predictor > predictorFloat || p.predictor == predictorFloat && !t.Float() {
		return fmt.Errorf("%w: predictor %d on %s samples", picture.ErrUnsupported, p.predictor, t)
	}
	if p.predictor == predictorHorizontal && p.packed() && !packedUnsigned {
		return fmt.Errorf("%w: predictor %d on %d-bit signed or float samples", picture.ErrUnsupported, p.predictor, p.depth)
	}
	return nil
}

func (p *page) checkCoding(d *directory) error {
	if p.compression == nil || p.compression.check == nil {
		return nil
	}
	return p.compression.check(p, d)
}

// stripRows is the height of a strip. If the tag is missing, the size of the
// first of several uncompressed strips still tells.
func (p *page) stripRows(d *directory) int64 {
	rows := int64(p.header.Height)
	if !d.has(tagRowsPerStrip) && p.compression == nil && d.integers(tagStripByteCounts).len() > p.planes {
		rows = d.integer(tagStripByteCounts, 0) / int64(ceilDiv(p.header.Width*p.samples*p.depth, 8))
	}
	return min(d.integer(tagRowsPerStrip, rows), int64(p.header.Height))
}

func (p *page) readGrid(d *directory) error {
	h := p.header
	width, height := int64(h.Width), p.stripRows(d)
	if p.tiled = d.has(tagTileWidth); p.tiled {
		width, height = d.integer(tagTileWidth, 0), d.integer(tagTileHeight, 0)
	}
	if width < 1 || height < 1 {
		return fmt.Errorf("%w: %ss of %dx%d pixels", picture.ErrDamaged, p.blockName(), width, height)
	}
	if p.tiled && float64(width)*float64(height)*float64(p.pixelBytes()) > picture.MaxTileBytes {
		return fmt.Errorf("%w: tiles of %dx%d pixels, and the limit is %d bytes a tile",
			picture.ErrLimit, width, height, picture.MaxTileBytes)
	}
	if size := min(height, int64(h.Height)) * int64(h.RowBytes()); p.tiled && size > maxTileRowBytes {
		return fmt.Errorf("%w: a row of tiles of %d bytes, and the limit is %d", picture.ErrLimit, size, maxTileRowBytes)
	}
	p.blockWidth, p.blockHeight = int(width), int(height)
	p.across, p.down = ceilDiv(h.Width, p.blockWidth), ceilDiv(h.Height, p.blockHeight)
	return nil
}

func ceilDiv[T int | int64](a, b T) T { return (a + b - 1) / b }

func (p *page) block(plane, row, column int) int { return (plane*p.down+row)*p.across + column }

// blockRows is how many of the picture's rows are in that row of blocks.
func (p *page) blockRows(row int) int { return min(p.blockHeight, p.header.Height-row*p.blockHeight) }

// These three are sizes within one plane.
func (p *page) pixelBytes() int    { return p.samples * p.sampleSize }
func (p *page) rowBytes() int      { return p.header.Width * p.pixelBytes() }
func (p *page) blockRowBytes() int { return p.blockWidth * p.pixelBytes() }

func (p *page) sampleType() sample.Type { return p.header.Channels[0].Type }

// packed reports whether stored samples are smaller than their type.
func (p *page) packed() bool { return p.depth != 8*p.sampleSize }

// storedRowBytes is the size of a block's row before it is unpacked.
func (p *page) storedRowBytes() int { return ceilDiv(p.blockWidth*p.samples*p.depth, 8) }

// storedPart is the start of a block's rows, which they take up until they are unpacked.
func (p *page) storedPart(rows []byte) []byte {
	return rows[:len(rows)/p.blockRowBytes()*p.storedRowBytes()]
}

// fullWidth reports whether a block's rows are the picture's rows.
func (p *page) fullWidth() bool { return p.blockWidth == p.header.Width }

// plainRows reports whether any row can be read straight from the file.
func (p *page) plainRows() bool { return p.compression == nil && p.fullWidth() && !p.sparse }

// tooLargeToHold reports whether a row of blocks is better read a few rows at a time.
func (p *page) tooLargeToHold() bool {
	limit := maxHeldStrips
	switch {
	case !p.fullWidth() && p.blockRows(0) > tallTile:
		limit = maxHeldTallTiles
	case !p.fullWidth():
		limit = maxHeldTiles
	case p.down == 1:
		limit = maxHeldLoneStrip
	}
	size := p.blockRows(0) * p.blockRowBytes()
	return p.blockHeight > 1 && (p.compression == nil || size > streamBytes) && size*p.planes*p.across > limit
}

func (p *page) blockName() string {
	if p.tiled {
		return "tile"
	}
	return "strip"
}

func (p *page) blockError(block int, err error) error {
	return fmt.Errorf("%s %d: %w", p.blockName(), block, err)
}

func (p *page) describe() string {
	parts := []string{"uncompressed"}
	if p.compression != nil {
		parts[0] = p.compression.name
	}
	add := func(applies bool, text string) {
		if applies {
			parts = append(parts, text)
		}
	}
	add(p.predictor != predictorNone, fmt.Sprintf("predictor %d", p.predictor))
	add(p.tiled, fmt.Sprintf("tiles of %dx%d", p.blockWidth, p.blockHeight))
	add(!p.tiled, fmt.Sprintf("strips of %dx%d", p.blockWidth, p.blockHeight))
	add(p.sparse, "sparse")
	add(p.planes > 1, "planar")
	add(p.bigEndian, "big-endian")
	add(p.variant == bigTIFF, "BigTIFF")
	return strings.Join(parts, ", ")
}

func (p *page) Header() *picture.Header { return p.header }

func (p *page) Access() picture.Access {
	if p.plainRows() || p.tooLargeToHold() {
		return picture.Access{Rows: 1, Sequential: p.streams != nil}
	}
	return picture.Access{Rows: p.blockRows(0)}
}

func (p *page) NewDecoder(memory *buffer.Set) picture.Decoder {
	rows := rowBuffer{page: p, memory: memory}
	switch {
	case p.plainRows():
		return &plainDecoder{rows}
	case p.tooLargeToHold():
		return &pieceDecoder{rowBuffer: rows}
	}
	return &blockDecoder{rowBuffer: rows}
}
