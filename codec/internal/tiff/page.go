package tiff

import (
	"fmt"
	"math"
	"strings"

	"github.com/imgconv/imgconv/internal/buffer"
	"github.com/imgconv/imgconv/internal/picture"
)

const (
	// Compressed strips are streamed when one from each plane, decoded, comes
	// to more than this. A lone strip has no others to decode in parallel with.
	maxHeldStrips    = 4 << 20
	maxHeldLoneStrip = 1 << 20
	// A stream takes about this much memory itself, so it saves none on less.
	streamBytes = 128 << 10
	// A row of tiles is held as a whole.
	maxTileRowBytes = 4 * picture.MaxTileBytes
)

// A page is a grid of blocks, strips or tiles, for each of its planes. A chunky
// page has one plane, which holds every channel.
type page struct {
	*container
	header      *picture.Header
	compression *compression // nil for none
	predictor   int64

	planes, samples, sampleSize int // samples are those of a pixel in one plane

	tiled                   bool
	blockWidth, blockHeight int
	across, down            int
	offsets, byteCounts     integers
	sliceOffset             int64 // added to every offset

	streams *streams // nil unless access is sequential
}

func readPage(d *directory, slice int) (*page, error) {
	p := &page{container: d.container}
	var err error
	if p.compression, err = findCompression(d.integer(tagCompression, compressionNone)); err != nil {
		return nil, err
	}
	if p.header, err = readHeader(d); err != nil {
		return nil, err
	}
	p.sliceOffset = int64(slice) * min(int64(p.header.Height)*int64(p.header.RowBytes()), p.source.Size())
	for _, step := range []func(*directory) error{p.readPlanes, p.readPredictor, p.readGrid, p.readBlocks} {
		if err := step(d); err != nil {
			return nil, err
		}
	}
	if p.tooLargeToHold() {
		p.streams = &streams{}
	}
	p.header.Storage = p.describe()
	return p, nil
}

func (p *page) readPlanes(d *directory) error {
	p.planes, p.samples, p.sampleSize = 1, len(p.header.Channels), p.header.Channels[0].Type.Size()
	switch planar := d.integer(tagPlanar, planarChunky); {
	case planar == planarSeparate:
		p.planes, p.samples = p.samples, 1
	case planar != planarChunky && p.samples > 1:
		return damaged("planar configuration %d", planar)
	}
	return nil
}

func (p *page) readPredictor(d *directory) error {
	p.predictor = predictorNone
	if p.compression == nil {
		return nil // a predictor is part of the compression
	}
	p.predictor = d.integer(tagPredictor, predictorNone)
	t := p.header.Channels[0].Type
	if p.predictor < predictorNone || p.predictor > predictorFloat || p.predictor == predictorFloat && !t.Float() {
		return unsupported("predictor %d on %s samples", p.predictor, t)
	}
	return nil
}

func (p *page) readGrid(d *directory) error {
	h := p.header
	width, height := int64(h.Width), min(d.integer(tagRowsPerStrip, math.MaxInt64), int64(h.Height))
	if p.tiled = d.has(tagTileWidth); p.tiled {
		width, height = d.integer(tagTileWidth, 0), d.integer(tagTileHeight, 0)
	}
	if width < 1 || height < 1 {
		return damaged("%ss of %dx%d pixels", p.blockName(), width, height)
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

// readBlocks checks that every block lies in the file and has enough bytes for
// its rows, so that no header can claim more memory than its data could fill.
func (p *page) readBlocks(d *directory) error {
	offsets, byteCounts := tagStripOffsets, tagStripByteCounts
	if p.tiled && d.has(tagTileOffsets) {
		offsets, byteCounts = tagTileOffsets, tagTileByteCounts
	}
	p.offsets, p.byteCounts = d.integers(offsets), d.integers(byteCounts)
	count := p.planes * p.down * p.across
	if p.offsets.len() < count || p.byteCounts.len() < count {
		return damaged("%d %ss are needed, and there are %d offsets and %d byte counts",
			count, p.blockName(), p.offsets.len(), p.byteCounts.len())
	}
	for block := range count {
		if err := p.checkBlock(block); err != nil {
			return p.blockError(block, err)
		}
	}
	return nil
}

func (p *page) checkBlock(block int) error {
	offset, stored := p.extent(block)
	needed := int64(p.blockRows(block/p.across%p.down)) * int64(p.blockRowBytes())
	expansion := int64(1)
	if p.compression != nil {
		expansion = p.compression.maxExpansion
	} else {
		stored = min(stored, needed)
	}
	switch {
	case offset == 0 && stored == 0:
		return unsupported("a sparse file, with blocks left out")
	case offset == 0:
		return damaged("its offset is 0")
	case stored < ceilDiv(needed, expansion):
		return damaged("%d bytes cannot hold its %d bytes of samples", stored, needed)
	}
	return picture.CheckExtent(p.source, offset, stored)
}

func ceilDiv[T int | int64](a, b T) T { return (a + b - 1) / b }

func (p *page) block(plane, row, column int) int { return (plane*p.down+row)*p.across + column }

func (p *page) extent(block int) (offset, size int64) {
	return p.offsets.at(block) + p.sliceOffset, p.byteCounts.at(block)
}

// blockRows is how many of the picture's rows are in that row of blocks.
func (p *page) blockRows(row int) int { return min(p.blockHeight, p.header.Height-row*p.blockHeight) }

// These three are sizes within one plane.
func (p *page) pixelBytes() int    { return p.samples * p.sampleSize }
func (p *page) rowBytes() int      { return p.header.Width * p.pixelBytes() }
func (p *page) blockRowBytes() int { return p.blockWidth * p.pixelBytes() }

// fullWidth reports whether a block's rows are the picture's rows.
func (p *page) fullWidth() bool { return p.blockWidth == p.header.Width }

// plainRows reports whether any row can be read straight from the file.
func (p *page) plainRows() bool { return p.compression == nil && p.fullWidth() }

func (p *page) tooLargeToHold() bool {
	limit := maxHeldStrips
	if p.down == 1 {
		limit = maxHeldLoneStrip
	}
	size := p.blockRows(0) * p.rowBytes()
	return p.compression != nil && p.fullWidth() && p.blockHeight > 1 && size > streamBytes && size*p.planes > limit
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
	add(p.planes > 1, "planar")
	add(p.bigEndian, "big-endian")
	add(p.variant == bigTIFF, "BigTIFF")
	return strings.Join(parts, ", ")
}

func (p *page) Header() *picture.Header { return p.header }

func (p *page) Access() picture.Access {
	if p.plainRows() || p.streams != nil {
		return picture.Access{Rows: 1, Sequential: p.streams != nil}
	}
	return picture.Access{Rows: p.blockRows(0)}
}

func (p *page) NewDecoder(memory *buffer.Set) picture.Decoder {
	rows := rowBuffer{page: p, memory: memory}
	switch {
	case p.plainRows():
		return &plainDecoder{rows}
	case p.streams != nil:
		return &streamDecoder{rows}
	}
	return &blockDecoder{rowBuffer: rows}
}
