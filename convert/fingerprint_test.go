package convert

import (
	"crypto/sha256"
	"fmt"
	"math"
	"os"
	"reflect"
	"slices"
	"testing"

	"github.com/imgconv/imgconv/internal/option"
)

// The values are those that the first release wrote.
func TestFingerprintsNeverChange(t *testing.T) {
	c := newConverter(t)
	must(t, os.WriteFile("in.pgm", []byte("P5 2 2 255\n\x01\x02\x03\x04"), 0o666))
	for _, test := range []struct {
		want, output string
		options      Options
	}{
		{"606657d96fec31ad", "o.exr", Options{}},
		{"d9466eb93385cd0a", "o.tif", Options{}},
		{"24eff3a6666418c8", "o.png", Options{}},
		{"606657d96fec31ad", "o.exr", Options{MaxPixels: 99, Force: true, Sync: true, SkipExisting: true, Strict: true, Format: "exr", Compression: "ZIP", Update: true, Verify: true}},
		{"cd220226d8c3f938", "o.exr", Options{Preset: ToHalf, Fit: true, Overflow: "inf"}},
		{"ff36693fa8a78d8e", "o.unit16", Options{Preset: Pack, Round: "trunc", Range: "auto"}},
		{"f0b5ddc5ce4cb489", "o.tif", Options{Raw: RawOptions{Size: "2x1", Type: "u8", Endian: "big", Layout: "planar", Offset: 11, Stride: 4}}},
		{"1149ceb7df676e6f", "o.tif", Options{Raw: RawOptions{Size: "15x1", Type: "u8"}}},
		{"eeb0ed6b2d2a229a", "o.exr", Options{Pages: "all", Nodata: new(0.0), Flip: true, Channels: []string{"R=Y", "G=Y", "B=Y"}, Window: "DATA", NoRestore: true}},
		{"710144201f7cc25a", "o.tif", Options{Type: "F32", Bits: 7, Range: "-0.10:1e21", Nodata: new(3.0), Fill: new(-1234567.5)}},
		{"2d7d8b07a005effb", "o.tif", Options{Type: "f32", Values: "keep", Nodata: new(3.0), Fill: new(math.NaN())}},
		{"1944e9f2636693a7", "o.tif", Options{Type: "f32", Nodata: new(3.0), Fill: new(1e7)}},
		{"3c31f7b9a12013e4", "o.exr", Options{From: "srgb", To: "lin-rec709", Alpha: "keep"}},
		{"80174bff8c9cfb87", "o.exr", Options{Compression: "piz", Level: 9, Attributes: []string{`owner="Zoë"`, "a=b"}}},
	} {
		_, err := c.File(t.Context(), "in.pgm", test.output, test.options)
		must(t, err)
		if got := (desk{t, c}).load(test.output).Fingerprint; got != test.want {
			t.Errorf("%s of %+v: got %s, want %s", test.output, test.options, got, test.want)
		}
		must(t, os.Remove(test.output))
	}
}

// Only formats that store no fingerprint take these two options.
func TestFingerprintOfLayoutAndEndian(t *testing.T) {
	request, err := Options{Layout: "planar", Endian: "big"}.parse()
	must(t, err)
	target, err := request.Target("o.raw")
	must(t, err)
	sum := sha256.Sum256([]byte("Window=\"display\"\nCompression=\"none\"\nLayout=\"planar\"\nEndian=\"big\"\n"))
	if got, want := request.Fingerprint(target, &request.Settings), fmt.Sprintf("%x", sum[:8]); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

// A field with no row would be ignored in silence, and one with no key would let
// --skip-existing keep an output that other options made.
func TestEveryOptionHasARowAndThoseThatShapeAnOutputAKey(t *testing.T) {
	shapeless := []string{"MaxPixels", "Format", "Strict", "Force", "Sync", "SkipExisting", "Update", "Verify", "DryRun"}
	inRawKey := []string{"Size", "Type", "Endian", "Layout", "Offset", "Stride"}
	for prefix, group := range map[string]reflect.Type{"Options.": reflect.TypeFor[Options](), "Options.Raw.": reflect.TypeFor[RawOptions]()} {
		for field := range group.Fields() {
			i := slices.IndexFunc(option.Table(), func(row option.Row) bool { return row.Field == prefix+field.Name })
			keyless := slices.Contains(shapeless, field.Name) || prefix == "Options.Raw." && slices.Contains(inRawKey, field.Name)
			if i < 0 || option.Table()[i].ShapesOutput() == keyless {
				t.Errorf("%s has the row %d, and needs no key: %t", field.Name, i, keyless)
			}
		}
	}
}
