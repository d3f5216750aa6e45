package tiff

import (
	"bytes"
	"image"
	"image/jpeg"
	"strings"
	"testing"

	"github.com/imgconv/imgconv/internal/compress/fax"
	"github.com/imgconv/imgconv/internal/fuzztest"
	"github.com/imgconv/imgconv/internal/tifftest"
)

func FuzzRead(f *testing.F) {
	var seeds [][]byte
	for i, p := range append(append(generalSeeds(), pixelCodedSeeds()...), taggedSeeds()...) {
		seeds = append(seeds, tifftest.File{BigEndian: i%2 == 1, BigTIFF: i%5 == 4}.Build(p))
	}
	overview := fixture(2, 2, 1, 1)
	overview.Tags = tifftest.Tags{254: tifftest.Longs(1)}
	fuzztest.Fuzz(f, Open, nil, append(seeds, tifftest.File{}.Build(fixture(4, 4, 1, 1), overview, fixture(3, 2, 2, 2))))
}

func TestLargeClaimsAreCheapToRefuse(t *testing.T) {
	longs := tifftest.Longs
	runs := "\x28\xb5\x2f\xfd\x00\x88" + strings.Repeat("\x02\x00\x10\x00", 75) // of 128 KiB each, and no last one
	tallTile := tifftest.Tags{256: longs(16), 322: longs(16), 323: longs(1 << 26)}
	for name, c := range map[string]struct {
		compression int
		block       string
		tags        tifftest.Tags
	}{
		"a palette": {compressionZstd, runs, tifftest.Tags{
			256: longs(1 << 24), 257: longs(4), 278: longs(4), 258: longs(1), 262: longs(3), 320: tifftest.Shorts(0, 1, 0, 1, 0, 1),
			279: longs(6 + 4*64 - 1),
		}},
		"shared tiles": {compressionZstd, runs, tifftest.Tags{
			256: longs(4 << 13), 257: longs(1 << 13), 258: longs(1), 322: longs(1 << 13), 323: longs(1 << 13),
			273: longs(8, 8, 8, 9), 279: longs(306, 306, 306, 305),
		}},
		"a sparse strip": {tifftest.Deflate, runs, tifftest.Tags{
			256: longs(1 << 15), 257: longs(1<<15 + 1), 278: longs(1 << 15), 273: longs(0, 8), 279: longs(0, 306),
		}},
		"wide fax rows": {compressionFax4, strings.Repeat("\xff", 300) + "\x00\x00", tifftest.Tags{
			256: longs(fax.MaxWidth), 257: longs(8 * 302), 278: longs(8 * 302), 258: longs(1),
		}},
		"a zstd window":      {compressionZstd, "\x28\xb5\x2f\xfd\x00\xa0\x12\x00\x00\x00", tallTile},
		"an LZMA dictionary": {34925, string(compressXZ(make([]byte, 99))[:30]), tallTile},
		"a JPEG frame":       {7, strings.Replace(string(flatJPEG([]byte{200})), "\x00\x08\x00\x08", "\x40\x00\x40\x00", 1), tallTile},
	} {
		p := fixture(1, 1, 1, 1)
		p.Compression, p.Tags, p.Compress = c.compression, c.tags, func([]byte) []byte { return []byte(c.block) }
		t.Run(name, func(t *testing.T) { fuzztest.Damaged(t, Open, tifftest.File{}.Build(p)) })
	}
}

func TestATinyFileMayHoldALargePicture(t *testing.T) {
	p := tifftest.Page{Width: 1024, Height: 700, Channels: 1, Size: 4, Pixels: make([]byte, 1024*700*4), BlockHeight: 300}
	p.Compression, p.Compress = compressionZstd, compressZstd
	checkPages(t, tifftest.File{}.Build(p), p.Pixels)
}

// generalSeeds have each general-purpose compression in strips, planar tiles and packed samples.
func generalSeeds() (pages []tifftest.Page) {
	for _, code := range []int{tifftest.None, tifftest.LZW, tifftest.Deflate, tifftest.PackBits, 34925, compressionZstd} {
		strips, tiles, packed := fixture(5, 4, 3, 2), fixture(5, 3, 2, 4), fixture(7, 3, 1, 2)
		strips.BlockHeight, strips.Predictor = 3, 2
		tiles.TileWidth, tiles.BlockHeight, tiles.Planar, tiles.Format, tiles.Predictor = 4, 4, true, 3, 3
		packed.Depth = 12
		for _, p := range []tifftest.Page{strips, tiles, packed} {
			p.Compression, p.Compress = code, map[int]func([]byte) []byte{34925: compressXZ, compressionZstd: compressZstd}[code]
			pages = append(pages, p)
		}
	}
	return pages
}

// pixelCodedSeeds are in fax and JPEG.
func pixelCodedSeeds() (pages []tifftest.Page) {
	for code := compressionFaxRuns; code <= compressionFax4; code++ {
		pages = append(pages, faxFixture(code))
	}
	for _, samples := range []int{1, 2, 3, 4} {
		p := fixture(8, 8, samples, 1)
		p.Compression, p.Compress = 7, func([]byte) []byte { return flatJPEG(bytes.Repeat([]byte{200}, samples)) }
		pages = append(pages, p)
	}
	var subsampled bytes.Buffer
	must(0, jpeg.Encode(&subsampled, image.NewRGBA(image.Rect(0, 0, 16, 16)), nil))
	p := fixture(9, 9, 3, 1)
	p.Compression, p.TileWidth, p.BlockHeight, p.Compress = 7, 16, 16, func([]byte) []byte { return subsampled.Bytes() }
	p.Tags = tifftest.Tags{262: tifftest.Shorts(6), 347: tifftest.Bytes([]byte("\xff\xd8\xff\xd9"))}
	return append(pages, p)
}

// taggedSeeds have the colour models and the metadata.
func taggedSeeds() (pages []tifftest.Page) {
	shorts, text, doubles := tifftest.Shorts, tifftest.Text, tifftest.Doubles
	for _, tags := range []tifftest.Tags{
		{258: shorts(1), 262: shorts(3), 320: shorts(0, 1000, 0, 2000, 0, 3), 338: shorts(2, 0)},
		{262: shorts(0), 338: shorts(1, 0), 266: shorts(2), 274: shorts(6)},
		{262: shorts(6), 530: shorts(1, 1)},
		{262: shorts(9), 34675: tifftest.Bytes([]byte("a profile"))},
		{258: shorts(24), 339: shorts(3), 256: shorts(1)},
		{273: shorts(8, 0), 279: shorts(12, 0), 278: shorts(1), 42113: text("7")},
		{33550: doubles(0.5, 2, 0), 33922: doubles(0, 0, 0, 1, 2, 0), 34735: shorts(1, 1, 0, 0), 34737: text("a|")},
		{42112: text(`<GDALMetadata><Item sample="0" role="colorinterp">Blue</Item><Item sample="1" role="scale">2</Item></GDALMetadata>`)},
		{257: shorts(1), 270: text("ImageJ=1.53\nimages=2\nslices=2\n"), 282: doubles(3), 296: shorts(1)},
		{270: text(`{"shape": [2, 4, 3]}`), 271: text("Kodak"), 306: text("2026:01:02 03:04:05"), 315: text("Zo\xeb")},
		{270: text(`<?xml version="1.0"?><OME><Image><Pixels SizeX="4" SizeY="2" SizeC="3"/></Image></OME>`)},
	} {
		p := fixture(4, 2, 3, 1)
		p.Tags = tags
		pages = append(pages, p)
	}
	return pages
}
