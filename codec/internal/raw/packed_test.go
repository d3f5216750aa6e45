package raw

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/imgconv/imgconv/internal/buffer"
	"github.com/imgconv/imgconv/internal/picture"
	"github.com/imgconv/imgconv/internal/sample"
)

func TestPackedRows(t *testing.T) {
	ten, twelve := []uint16{0x3ff, 0x001, 0x2aa, 0x154, 0x203}, []uint16{0xabc, 0x123, 0xfed}
	for name, c := range map[picture.Packing]struct {
		row  string
		bits int
		want []uint16
	}{
		picture.Mono10p:      {"\xff\x07\xa0\x2a\x55\x03\x02", 10, ten},
		picture.MIPI10:       {"\xff\x00\xaa\x55\x27\x80\x00\x00\x00\x03", 10, ten},
		picture.Mono12p:      {"\xbc\x3a\x12\xed\x0f", 12, twelve},
		picture.Mono12Packed: {"\xab\x3c\x12\xfe\x0d", 12, twelve},
		picture.MIPI12:       {"\xab\x12\x3c\xfe\x00\x0d", 12, twelve},
	} {
		for _, padding := range []string{"", "pad"} {
			file, err := Plain.Open(strings.NewReader("head"+c.row+padding+c.row+padding+"trailer"), picture.ReadOptions{Raw: picture.RawOptions{
				Width: len(c.want), Height: 2, Packing: name, Offset: 4, Stride: int64(len(c.row + padding)), Trailer: 7,
			}})
			if err != nil {
				t.Fatal(name, err)
			}
			page, _ := file.Page(0)
			band, err := page.NewDecoder(new(buffer.Set)).Decode(0, 2)
			if want := sample.Bytes(slices.Repeat(c.want, 2)); err != nil || !bytes.Equal(band.Data, want) || page.Header().Bits != c.bits {
				t.Errorf("%s: got %x of %d bits, %v; want %x", name, band.Data, page.Header().Bits, err, want)
			}
		}
	}
}

func TestDumpErrorsNameTheCause(t *testing.T) {
	for want, o := range map[string]picture.RawOptions{
		"--raw-size 6x2x5 --raw-layout stack":  {Width: 6, Height: 2},
		"--raw-size 8x4x3 --raw-layout stack":  {Width: 8, Height: 4, Packing: picture.MIPI10},
		"give --raw-stride 12":                 {Width: 8, Height: 10, Packing: picture.MIPI10},
		"and a trailer of 500 take 620":        {Width: 6, Height: 10, Trailer: 500},
		"end inside a byte":                    {Width: 7, Height: 10, Packing: picture.Mono12p},
		"leave out --raw-endian":               {Width: 8, Height: 10, Packing: picture.Mono12p, Endian: "big"},
		"a packed dump does not say its size:": {Packing: picture.MIPI12},
	} {
		if _, err := Plain.Open(bytes.NewReader(make([]byte, 120)), picture.ReadOptions{Raw: o}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
