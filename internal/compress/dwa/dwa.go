// Package dwa encodes and decodes OpenEXR's DWAA and DWAB compressions, which differ only
// in the rows of a chunk.
//
// Rules give each channel a scheme by its name and type. A chunk is a header,
// the rules, and four streams: the deflated channels, the AC and the DC
// coefficients of the lossy channels, and the run-length coded channels.
package dwa

import (
	"encoding/binary"
	"fmt"

	"github.com/imgconv/imgconv/internal/compress/block"
	"github.com/imgconv/imgconv/internal/compress/huffman"
	"github.com/imgconv/imgconv/internal/compress/inflate"
	"github.com/imgconv/imgconv/internal/compress/predict"
	"github.com/imgconv/imgconv/internal/compress/rle"
	"github.com/imgconv/imgconv/internal/sample"
)

// The header's 64-bit fields.
const (
	fieldVersion = iota
	fieldDeflatedSize
	fieldDeflatedStream
	fieldACStream
	fieldDCStream
	fieldRunStream
	fieldRunCodeSize
	fieldRunSize
	fieldACCount
	fieldDCCount
	fieldACCoding
	fieldCount
)

const (
	versionWithRules = 2
	acHuffman        = 0
	acDeflate        = 1
)

// chunk is a compressed chunk, taken apart.
type chunk struct {
	header                 [fieldCount]uint64
	rules                  []byte
	deflated, ac, dc, runs []byte
}

// A Decoder decodes one chunk after another. Its zero value is ready.
type Decoder struct {
	huffman        huffman.Decoder
	inflate        inflate.Decoder
	plan           plan
	inflated, runs []byte
	ac, dc         []uint16
	blocks         blockGroup
}

// Decode fills dst, which has the shape's size, from the chunk in src.
func (d *Decoder) Decode(dst, src []byte, shape block.Shape) error {
	if err := shape.Check(dst); err != nil {
		return err
	}
	var c chunk
	if err := c.parse(src); err != nil {
		return err
	}
	if err := d.plan.update(c.rules, shape.Channels); err != nil {
		return err
	}
	out := canvas{dst, shape.Width, shape.Rows, shape.RowBytes()}
	if err := d.checkCounts(&c, out); err != nil {
		return err
	}
	if err := d.decodeDeflated(out, &c); err != nil {
		return err
	}
	if err := d.decodeRuns(out, &c); err != nil {
		return err
	}
	return d.decodeLossy(out, &c)
}

func (c *chunk) parse(src []byte) error {
	if len(src) < 8*fieldCount {
		return fmt.Errorf("the DWA header has %d of %d bytes", len(src), 8*fieldCount)
	}
	for i := range c.header {
		c.header[i], src = binary.LittleEndian.Uint64(src), src[8:]
	}
	switch version := c.header[fieldVersion]; {
	case version > versionWithRules:
		return fmt.Errorf("DWA version %d is not among 0 to %d", version, versionWithRules)
	case version < versionWithRules:
		c.rules = legacyRules
	case len(src) < 2:
		return fmt.Errorf("the DWA rules have only %d bytes", len(src))
	default:
		size := int(binary.LittleEndian.Uint16(src))
		if size < 2 || size > len(src) {
			return fmt.Errorf("the DWA rules claim %d bytes of %d", size, len(src))
		}
		c.rules, src = src[2:size], src[size:]
	}
	var streams [4][]byte
	for i := range streams {
		size := c.header[fieldDeflatedStream+i]
		if size > uint64(len(src)) {
			return fmt.Errorf("a DWA stream claims %d bytes of %d", size, len(src))
		}
		streams[i], src = src[:size], src[size:]
	}
	c.deflated, c.ac, c.dc, c.runs = streams[0], streams[1], streams[2], streams[3]
	return nil
}

// checkCounts refuses a header whose sizes do not fit the block, before they are allocated.
func (d *Decoder) checkCounts(c *chunk, out canvas) error {
	deflated, runs := out.bytes(d.plan.deflated), out.bytes(d.plan.runs)
	blocks := 0
	for _, group := range d.plan.lossy {
		blocks += len(group) * out.blocks()
	}
	for _, limit := range [...]struct {
		name               string
		field, least, most int
	}{
		{"deflated bytes", fieldDeflatedSize, deflated, deflated},
		{"bytes in runs", fieldRunSize, runs, runs},
		{"bytes of run codes", fieldRunCodeSize, 0, 2 * runs},
		{"DC coefficients", fieldDCCount, blocks, blocks},
		{"AC coefficients", fieldACCount, blocks, blocks * (blockArea - 1)},
	} {
		if count := c.header[limit.field]; count < uint64(limit.least) || count > uint64(limit.most) {
			return fmt.Errorf("the DWA header counts %d %s where %d to %d fit", count, limit.name, limit.least, limit.most)
		}
	}
	return nil
}

// inflateExactly fills dst from a zlib stream of just that size.
func (d *Decoder) inflateExactly(dst, src []byte, name string) error {
	if len(dst) == 0 {
		return nil
	}
	size, err := d.inflate.Decode(dst, src)
	if err != nil {
		return fmt.Errorf("the DWA %s: %w", name, err)
	}
	if size != len(dst) {
		return fmt.Errorf("the DWA %s inflate to %d bytes, not %d", name, size, len(dst))
	}
	return nil
}

func (d *Decoder) decodeDeflated(out canvas, c *chunk) error {
	d.inflated = block.Resize(d.inflated, int(c.header[fieldDeflatedSize]))
	if err := d.inflateExactly(d.inflated, c.deflated, "deflated channels"); err != nil {
		return err
	}
	rest := d.inflated
	for _, channel := range d.plan.deflated {
		for y := range out.rows {
			rest = rest[copy(out.row(channel, y), rest):]
		}
	}
	return nil
}

// decodeRuns decodes channels that are stored as one plane for each byte.
func (d *Decoder) decodeRuns(out canvas, c *chunk) error {
	d.inflated = block.Resize(d.inflated, int(c.header[fieldRunCodeSize]))
	if err := d.inflateExactly(d.inflated, c.runs, "run codes"); err != nil {
		return err
	}
	d.runs = block.Resize(d.runs, int(c.header[fieldRunSize]))
	if err := rle.Decode(d.runs, d.inflated); err != nil {
		return err
	}
	rest := d.runs
	for _, channel := range d.plan.runs {
		size := channel.Type.Size()
		for plane := range size {
			for y := range out.rows {
				row := out.row(channel, y)
				for x, b := range rest[:out.width] {
					row[x*size+plane] = b
				}
				rest = rest[out.width:]
			}
		}
	}
	return nil
}

func (d *Decoder) decodeLossy(out canvas, c *chunk) error {
	if c.header[fieldDCCount] == 0 {
		return nil
	}
	d.inflated = block.Resize(d.inflated, 2*int(c.header[fieldDCCount]))
	if err := d.inflateExactly(d.inflated, c.dc, "DC coefficients"); err != nil {
		return err
	}
	d.dc = block.Resize(d.dc, len(d.inflated)/2)
	predict.JoinBytes(sample.Bytes(d.dc), d.inflated)
	if err := d.decodeAC(c); err != nil {
		return err
	}
	source := coefficients{ac: d.ac, dc: d.dc}
	for _, group := range d.plan.lossy {
		if err := source.decodeGroup(out, group, &d.blocks); err != nil {
			return err
		}
	}
	if len(source.ac) > 0 {
		return fmt.Errorf("%d DWA AC coefficients belong to no block", len(source.ac))
	}
	return nil
}

func (d *Decoder) decodeAC(c *chunk) error {
	d.ac = block.Resize(d.ac, int(c.header[fieldACCount]))
	switch coding := c.header[fieldACCoding]; coding {
	case acHuffman:
		return d.huffman.Decode(d.ac, c.ac)
	case acDeflate:
		return d.inflateExactly(sample.Bytes(d.ac), c.ac, "AC coefficients")
	default:
		return fmt.Errorf("DWA AC coding %d is neither Huffman nor deflate", coding)
	}
}

// canvas is the uncompressed chunk.
type canvas struct {
	data                []byte
	width, rows, stride int
}

func (c canvas) row(of channel, y int) []byte {
	return c.data[y*c.stride+of.offset*c.width:][:c.width*of.Type.Size()]
}

func (c canvas) bytes(channels []channel) (size int) {
	for _, channel := range channels {
		size += c.width * c.rows * channel.Type.Size()
	}
	return size
}

// blocks counts the DCT blocks of one channel.
func (c canvas) blocks() int {
	return ((c.width + blockSide - 1) / blockSide) * ((c.rows + blockSide - 1) / blockSide)
}
