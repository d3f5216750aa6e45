package tiff

import (
	"bytes"
	"io"
	"slices"
	"strings"
	"testing"

	"golang.org/x/image/ccitt"

	"github.com/imgconv/imgconv/internal/tifftest"
)

func faxFile(width, height, compression int, text string, tags tifftest.Tags) []byte {
	p := fixture(width, height, 1, 1)
	p.Depth, p.Compression, p.Tags, p.Compress = 1, compression, tags, func([]byte) []byte { return bitString(text) }
	return tifftest.File{}.Build(p)
}

func TestEveryRunCodeAgreesWithAnotherDecoder(t *testing.T) {
	white, black := strings.Fields(whiteRunCodes), strings.Fields(blackRunCodes)
	for i := range white {
		run, text := i, "001"+white[i]+black[i]
		if i >= makeUpRun {
			run, text = (i-makeUpRun+1)*makeUpRun, "001"+white[i]+white[0]+black[i]+black[0]
		}
		text += "1 000000000001 000000000001" // a last white pixel, and the end of the block
		want := slices.Concat(make([]byte, run), bytes.Repeat([]byte{1}, run), []byte{0})
		checkPages(t, faxFile(len(want), 1, compressionFax4, text, nil), want)
		other := ccitt.NewReader(bytes.NewReader(bitString(text)), ccitt.MSB, ccitt.Group4, len(want), 1, &ccitt.Options{Invert: true})
		got := make([]byte, len(want))
		if unpackBits(got, append(must(io.ReadAll(other)), make([]byte, unpackSlack)...), 1); !bytes.Equal(got, want) {
			t.Errorf("the codes of a run of %d are wrong", run)
		}
	}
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
