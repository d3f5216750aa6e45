package convert

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/imgconv/imgconv/codec"
	"github.com/imgconv/imgconv/convert/internal/plan"
	"github.com/imgconv/imgconv/internal/files"
	"github.com/imgconv/imgconv/internal/picture"
	"github.com/imgconv/imgconv/internal/sample"
)

const defaultMaxPixels = 1 << 34

// presets gives each preset's sample type, and the format of an unnamed output.
var presets = map[Preset]struct {
	t      sample.Type
	format string
}{
	"":     {},
	ToHalf: {sample.F16, "exr"},
	Pack:   {sample.Unit16, "unit16"},
	Unpack: {0, "tiff"},
}

// settings are options that have been checked and parsed.
type settings struct {
	Options
	read                picture.ReadOptions
	plan                plan.Settings
	firstPage, lastPage int
}

// lastOfAll is the last page, however many there are.
const lastOfAll = -1

func parseOptions(o Options) (*settings, error) {
	var p parser
	s := &settings{Options: o}
	s.MaxPixels = cmp.Or(o.MaxPixels, defaultMaxPixels)
	s.SkipExisting = o.SkipExisting || o.Update
	preset, known := presets[o.Preset]
	p.check(known, fmt.Sprintf("unknown preset %q", o.Preset))
	s.plan = plan.Settings{
		Type:               cmp.Or(p.sampleType("--type", o.Type), preset.t),
		Bits:               int(p.number("--bits", int64(o.Bits), 32)),
		Values:             plan.Values(p.word("--values", o.Values, "keep", "unit")),
		Range:              p.numberRange("--range", o.Range),
		InputRange:         p.numberRange("--input-range", o.InputRange),
		Nodata:             o.Nodata,
		Fill:               o.Fill,
		Channels:           o.Channels,
		KeepsPassTypes:     o.Preset == ToHalf,
		Restore:            preset.t == 0,
		Attributes:         p.attributes(o.Attributes),
		From:               p.space("--from", o.From),
		To:                 p.space("--to", o.To),
		Truncate:           p.word("--round", o.Round, "nearest", "trunc") == "trunc",
		OverflowToInfinity: p.word("--overflow", o.Overflow, "clamp", "inf") == "inf",
		Alpha:              plan.Alpha(p.word("--alpha", o.Alpha, "multiply", "straight", "keep", "none")),
	}
	if o.Fit {
		s.plan.Fit = new(0) // until the data has been read
	}
	p.check(preset.t == 0 || s.plan.Type == preset.t, fmt.Sprintf("%s writes %s; for %s use convert", o.Preset, preset.t, o.Type))
	s.read = picture.ReadOptions{Raw: p.raw(o.Raw), Stored: s.plan.Values == plan.Keep, Unit16: o.Preset == Unpack}
	s.firstPage, s.lastPage = p.pages(o.Pages)
	s.Window = p.word("--window", o.Window, "display", "data")
	s.Layout = p.word("--layout", o.Layout, "interleaved", "planar")
	s.Endian = p.word("--endian", o.Endian, "little", "big")
	p.number("--max-pixels", o.MaxPixels, picture.MaxSide*picture.MaxSide)
	return s, p.err
}

// strictly makes warnings an error, if that was asked for.
func (s *settings) strictly(warnings []string) error {
	if s.Strict && len(warnings) > 0 {
		return errors.New("--strict: " + strings.Join(warnings, "; "))
	}
	return nil
}

// outputFormat tells the format from --format, the output's name or the preset.
func (s *settings) outputFormat(output string) (*picture.Format, error) {
	name := cmp.Or(s.Format, filepath.Ext(output))
	if name == "" && (output == "" || output == files.Standard || files.IsDevice(output)) {
		name = presets[s.Preset].format
	}
	format := codec.Lookup(name)
	if format != nil && format.Create != nil {
		return format, plan.CheckType(format, s.plan.Type)
	}
	var written []string
	for _, f := range codec.Formats() {
		if f.Create != nil {
			written = append(written, f.Extensions[0][1:])
		}
	}
	problem := fmt.Sprintf("%q is no format that imgconv writes: give", name)
	switch {
	case name != "":
	case output == "" || output == files.Standard:
		problem = "the output's format is not known: give --format, with"
	default:
		problem = fmt.Sprintf("the format of %q is not known: end a folder's name with /, or give an extension or --format,", output)
	}
	return nil, picture.Usage(fmt.Errorf("%s one of %s", problem, strings.Join(written, ", ")))
}

// writeOptions holds the options against what the format offers.
func (s *settings) writeOptions(format *picture.Format) (picture.WriteOptions, error) {
	var p parser
	offered := format.Compressions
	if offered == nil {
		offered = []string{"none"}
	}
	options := picture.WriteOptions{
		Pages:       1,
		Compression: cmp.Or(p.word("--compression of "+format.Name, s.Compression, offered...), offered[0]),
		Level:       int(p.number("--level", int64(s.Level), 9)),
		Layout:      picture.Layout(s.Layout),
		BigEndian:   s.Endian == "big",
	}
	p.check(s.Layout == "" || format.Has(picture.ChoosesLayout), "--layout is for raw and .npy output, not "+format.Name)
	p.check(s.Endian == "" || format.Has(picture.ChoosesEndian), "--endian is for raw output, not "+format.Name)
	p.check(s.Attributes == nil || format.Has(picture.HasAttributes), "--attr is for EXR output, not "+format.Name)
	p.check(s.plan.Alpha != plan.StraightAlpha || !format.Has(picture.Premultiplies), "an EXR is premultiplied, so --alpha straight is for other formats")
	if s.Layout == "" && s.Preset == ToHalf && format.Has(picture.ChoosesLayout) {
		options.Layout = picture.LayoutPlanar
	}
	return options, p.err
}
