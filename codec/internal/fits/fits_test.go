package fits

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/imgconv/imgconv/internal/fuzztest"
	"github.com/imgconv/imgconv/internal/picture"
	"github.com/imgconv/imgconv/internal/picture/picturetest"
	"github.com/imgconv/imgconv/internal/sample"
)

// unit builds a header of KEYWORD=VALUE words, followed by data.
func unit(words, data string) string {
	var header string
	for word := range strings.FieldsSeq(words) {
		keyword, value, _ := strings.Cut(word, "=")
		header += fmt.Sprintf("%-8s= %20s %-49s", keyword, value, "/ a comment")
	}
	return fmt.Sprintf("%-2880s%s", header+"END", data)
}

const pair = "SIMPLE=T NAXIS=2 NAXIS1=2 NAXIS2=1 "

var images = []struct {
	file, pixels string
	t            sample.Type
}{
	{unit(pair+"BITPIX=8", "ab"), "ab", sample.U8},
	{unit(pair+"BITPIX=8 BZERO=-128", "\x00\xff"), "\x80\x7f", sample.I8},
	{unit(pair+"BITPIX=16", "abcd"), "badc", sample.I16},
	{unit(pair+"BITPIX=16 BZERO=3.2768D4", "\x80\x01\x7f\xff"), "\x01\x00\xff\xff", sample.U16},
	{unit(pair+"BITPIX=16 BSCALE=.5 BZERO=2 BLANK=7", "\xff\xfe\x00\x07"), "\x00\x00\x80\x3f\x00\x00\xc0\x7f", sample.F32},
	{unit("SIMPLE=T BITPIX=8 NAXIS=0", "") + unit("XTENSION='IMAGE' BITPIX=-32 NAXIS=3 NAXIS1=1 NAXIS2=1 NAXIS3=2", "abcdefgh"), "dcba", sample.F32},
}

func TestValues(t *testing.T) {
	for i, want := range images {
		got, err := picturetest.Read(Open, []byte(want.file))
		if err != nil {
			t.Fatalf("image %d: %v", i, err)
		}
		if string(got.Pixels) != want.pixels || got.Channels[0].Type != want.t || got.Orientation != picture.BottomUp {
			t.Errorf("image %d: %s %q in orientation %d, want %s %q", i, got.Channels[0].Type, got.Pixels, got.Orientation, want.t, want.pixels)
		}
	}
}

func TestRowOrderAndBlank(t *testing.T) {
	got, err := picturetest.Read(Open, []byte(unit(pair+"BITPIX=16 BZERO=32768 BLANK=-32767 ROWORDER='TOP-DOWN'", "abcd")))
	if err != nil || got.Orientation != 0 || got.Nodata == nil || *got.Nodata != 1 {
		t.Errorf("got %+v, %v; want upright rows and nodata 1", got, err)
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct {
		words string
		want  error
	}{
		{pair + "BITPIX=32", picture.ErrDamaged},
		{pair + "BITPIX=8 BSCALE=x", picture.ErrDamaged},
		{pair + "BITPIX=64", picture.ErrUnsupported},
		{pair + "BITPIX=8 ZIMAGE=T", picture.ErrUnsupported},
		{"SIMPLE=T BITPIX=8 NAXIS=1 NAXIS1=4", picture.ErrUnsupported},
	} {
		if _, err := picturetest.Read(Open, []byte(unit(c.words, "abcd"))); !errors.Is(err, c.want) {
			t.Errorf("%s: got %v, want %v", c.words, err, c.want)
		}
	}
}

func FuzzFITS(f *testing.F) {
	var seeds [][]byte
	for _, image := range images {
		seeds = append(seeds, []byte(image.file))
	}
	fuzztest.Fuzz(f, Open, nil, seeds)
}
