package convert

import (
	"bytes"
	"errors"
	"image"
	"io"
	"os"
	"strings"
	"testing"

	"golang.org/x/image/tiff"
)

func newConverter(t *testing.T) *Converter {
	t.Chdir(t.TempDir())
	c, err := New(Config{})
	must(t, err)
	t.Cleanup(func() { must(t, c.Close()) })
	return c
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// foreignTIFF is a small picture by another program.
func foreignTIFF(t *testing.T) []byte {
	var file bytes.Buffer
	m := image.NewGray16(image.Rect(0, 0, 37, 41))
	for i := range m.Pix {
		m.Pix[i] = byte(i * i >> 3)
	}
	must(t, tiff.Encode(&file, m, nil))
	return file.Bytes()
}

func TestOnlyAWholeOutputOfTheSameOptionsIsSkipped(t *testing.T) {
	c := newConverter(t)
	must(t, os.WriteFile("in.tif", foreignTIFF(t), 0o666))
	for output, knowsOptions := range map[string]bool{
		"o.exr": true, "o.unit16": true, "o.tif": true, "o.png": true, "o.npy": false, "o.raw": false, "o.r16": false,
	} {
		expect := func(want Status, flip bool) {
			t.Helper()
			if result, _ := c.File(t.Context(), "in.tif", output, Options{SkipExisting: true, Flip: flip, Force: true}); result.Status != want {
				t.Errorf("%s: %s (%v), want %s", output, result.Status, result.Err, want)
			}
		}
		expect(Converted, false)
		expect(Skipped, false)
		for _, cut := range []int64{1, 9, 1000} {
			info, err := os.Stat(output)
			must(t, err)
			must(t, os.Truncate(output, info.Size()-cut))
			expect(Converted, false)
		}
		if knowsOptions {
			expect(Converted, true)
		}
	}
}

func TestAMasterIsReplacedOnlyByForce(t *testing.T) {
	c, master := newConverter(t), foreignTIFF(t)
	must(t, os.WriteFile("a.tif", master, 0o666))
	_, err := c.File(t.Context(), "a.tif", "", Options{Preset: Pack})
	must(t, err)
	_, err = c.File(t.Context(), "a.unit16", "", Options{Preset: Unpack})
	if kept, _ := os.ReadFile("a.tif"); !errors.Is(err, ErrUsage) || !bytes.Equal(kept, master) {
		t.Fatalf("got %v", err)
	}
	for _, force := range []bool{true, false} { // the second replaces imgconv's own
		_, err = c.File(t.Context(), "a.unit16", "", Options{Preset: Unpack, Force: force})
		must(t, err)
	}
}

func TestAFailureLeavesTheOlderFile(t *testing.T) {
	c, whole := newConverter(t), foreignTIFF(t)
	must(t, os.WriteFile("a.tif", whole, 0o666))
	must(t, os.WriteFile("a.exr", []byte("older"), 0o666))
	_, err := c.File(t.Context(), "a.tif", "", Options{Preset: ToHalf, Values: "keep", Strict: true})
	entries, _ := os.ReadDir(".")
	if older, _ := os.ReadFile("a.exr"); err == nil || string(older) != "older" || len(entries) != 2 {
		t.Errorf("got %v, and the folder holds %v", err, entries)
	}
}

func TestAStreamGivesTheBytesOfAFile(t *testing.T) {
	c, input := newConverter(t), foreignTIFF(t)
	must(t, os.WriteFile("a.tif", input, 0o666))
	_, err := c.File(t.Context(), "a.tif", "", Options{Preset: ToHalf})
	must(t, err)
	var got bytes.Buffer
	_, err = c.Stream(t.Context(), &got, bytes.NewReader(input), Options{Preset: ToHalf})
	must(t, err)
	if want, _ := os.ReadFile("a.exr"); !bytes.Equal(got.Bytes(), want) {
		t.Error("they differ")
	}
}

type panickingReader struct{}

func (panickingReader) Read([]byte) (int, error) { panic("broken reader") }

func TestAPanicInAStreamIsItsError(t *testing.T) {
	if _, err := newConverter(t).Stream(t.Context(), io.Discard, panickingReader{}, half); err == nil || !strings.Contains(err.Error(), "broken reader") {
		t.Errorf("got %v", err)
	}
}
