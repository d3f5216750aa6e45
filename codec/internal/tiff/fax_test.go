package tiff

import (
	"strings"
	"testing"

	"github.com/imgconv/imgconv/internal/tifftest"
)

func faxFile(width, height, compression int, text string, tags tifftest.Tags) []byte {
	p := fixture(width, height, 1, 1)
	p.Depth, p.Compression, p.Tags, p.Compress = 1, compression, tags, func([]byte) []byte { return bitString(text) }
	return tifftest.File{}.Build(p)
}

func TestTwoDimensionalFax(t *testing.T) {
	const eol = "000000000001"
	// The rows: runs of 2, 3 and 3; changes 1 right and 2 right; a pass, and white to the end.
	rows := []string{"001 0111 10 1", "011 000011 1", "0001 1"}
	want := []byte{0, 0, 1, 1, 1, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0}
	checkPages(t, faxFile(8, 3, compressionFax4, strings.Join(rows, ""), nil), want) // with no code to end the block
	text := eol + "1 0111 10 1000" + eol + "0" + rows[1] + "000" + eol + "0" + rows[2]
	checkPages(t, faxFile(8, 3, compressionFax3, text, tifftest.Tags{292: tifftest.Longs(1)}), want)
}

func TestFaxWithoutEndOfLineCodes(t *testing.T) {
	checkPages(t, faxFile(5, 2, compressionFax3, "0111 10 1000 11", nil), []byte{0, 0, 1, 1, 1, 0, 0, 0, 1, 1})
}

func TestFaxRowsAreCodedAgainstEmptyRuns(t *testing.T) {
	// The first row is white, with a black run of no pixels at 2. The second turns black there.
	checkPages(t, faxFile(5, 2, compressionFax4, "001 0111 0000110111 1"+"1 1", nil), []byte{0, 0, 0, 0, 0, 0, 0, 1, 1, 1})
}
