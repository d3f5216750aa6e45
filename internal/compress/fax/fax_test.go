package fax

import (
	"bytes"
	"io"
	"strings"
	"testing"

	"golang.org/x/image/ccitt"
)

func TestEveryRunCodeAgreesWithAnotherDecoder(t *testing.T) {
	white, black := strings.Fields(whiteRunCodes), strings.Fields(blackRunCodes)
	for i := range white {
		run, text := i, "001"+white[i]+black[i]
		if i >= makeUpRun {
			run, text = (i-makeUpRun+1)*makeUpRun, "001"+white[i]+white[0]+black[i]+black[0]
		}
		text += "1 000000000001 000000000001" // a last white pixel, and the end of the block
		width := 2*run + 1
		code, want := packBits(text), packBits(strings.Repeat("0", run)+strings.Repeat("1", run)+"0")
		ours, err := NewGroup4Reader(bytes.NewReader(code), Options{Width: width})
		if err != nil {
			t.Fatal(err)
		}
		other := ccitt.NewReader(bytes.NewReader(code), ccitt.MSB, ccitt.Group4, width, 1, &ccitt.Options{Invert: true})
		for name, reader := range map[string]io.Reader{"ours": ours, "the other": other} {
			got := make([]byte, len(want))
			_, err := io.ReadFull(reader, got)
			if got[len(got)-1] &= 0xff << (-width & 7); err != nil || !bytes.Equal(got, want) {
				t.Errorf("%s: a run of %d is wrong (%v)", name, run, err)
			}
		}
	}
}

// packBits packs a text of zeros, ones and spaces into bytes.
func packBits(text string) []byte {
	text = strings.ReplaceAll(text, " ", "")
	out := make([]byte, (len(text)+7)/8)
	for i := range len(text) {
		out[i/8] |= (text[i] - '0') << (7 - i%8)
	}
	return out
}
