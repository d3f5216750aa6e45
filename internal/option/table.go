package option

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/imgconv/imgconv/codec"
	"github.com/imgconv/imgconv/internal/colour"
	"github.com/imgconv/imgconv/internal/picture"
	"github.com/imgconv/imgconv/internal/resample"
	"github.com/imgconv/imgconv/internal/sample"
)

// Table lists every option. Its order is that of --help within a topic, and of the
// fingerprint: a new row can go anywhere, but those with keys never change places.
var Table = sync.OnceValue(func() []Row {
	return slices.Concat(
		[]Row{{Field: "Options.Preset", key: "Preset", parse: text(parsePreset)}},
		under(rawTopic, rawRows()), under(inputTopic, inputRows()), under(cameraTopic, cameraRows()), under(shapeTopic, shapeRows()), under(numbersTopic, numberRows()),
		under(outputTopic, outputRows()), under(batchTopic, batchRows()), under(GlobalTopic, globalRows()), commandRows())
})

func under(topic string, rows []Row) []Row {
	for i := range rows {
		rows[i].Topic = topic
	}
	return rows
}

var (
	byteOrders = []string{"little", "big"}
	automatic  = []string{"auto"}
)

func rawRows() []Row {
	return []Row{
		{Field: "Options.Raw", key: rawKey},
		{
			Field: "Options.Raw.Size", Flag: "raw-size", Commands: readers,
			Help:  "read the input as raw samples of the size `WxH[xC]`",
			parse: text(parseRawSize),
		},
		{
			Field: "Options.Raw.Type", Flag: "raw-type", Commands: readers, Choices: slices.Concat(sample.Names(), picture.Packings()),
			Help: "the sample `type` of raw input (default u16), or its packing: " + strings.Join(picture.Packings(), ", "),
			parse: oneOf(func(r *Request, name string) {
				if slices.Contains(picture.Packings(), name) {
					r.Read.Raw.Packing = picture.Packing(name)
				} else {
					r.Read.Raw.Type = sampleType(name)
				}
			}),
		},
		{
			Field: "Options.Raw.Endian", Flag: "raw-endian", Commands: readers, Choices: byteOrders,
			Help:  "the byte `order` of raw input: little (default), big",
			parse: oneOf(func(r *Request, order string) { r.Read.Raw.Endian = order }),
		},
		{
			Field: "Options.Raw.Layout", Flag: "raw-layout", Commands: readers, Choices: []string{"interleaved", "planar", "stack"},
			Help:  "the `layout` of raw or .npy input: interleaved, planar, stack (each plane is a page)",
			parse: oneOf(func(r *Request, layout string) { r.Read.Raw.Layout = picture.Layout(layout) }),
		},
		{
			Field: "Options.Raw.Offset", Flag: "raw-offset", Commands: readers,
			Help:  "skip this many `bytes` before the first sample",
			parse: upTo(1<<60, func(r *Request, n int64) { r.Read.Raw.Offset = n }),
		},
		{
			Field: "Options.Raw.Stride", Flag: "raw-stride", Commands: readers,
			Help:  "the distance in `bytes` from one row to the next",
			parse: upTo(picture.MaxRowBytes, func(r *Request, n int64) { r.Read.Raw.Stride = n }),
		},
		{
			Field: "Options.Raw.Trailer", Flag: "raw-trailer", Commands: readers, key: "RawTrailer",
			Help:  "ignore this many `bytes` at the end of raw input",
			parse: upTo(1<<60, func(r *Request, n int64) { r.Read.Raw.Trailer = n }),
		},
	}
}

func cameraRows() []Row {
	return []Row{
		{
			Field: "Options.Bayer", Flag: "bayer", Commands: readers, Choices: picture.Bayers(), key: "Bayer",
			Help:  "the one channel is a mosaic of this `pattern`: " + strings.Join(picture.Bayers(), ", "),
			parse: oneOf(func(r *Request, pattern string) { r.Settings.Bayer = picture.Bayer(pattern) }),
		},
		{
			Field: "Options.Mosaic", Flag: "mosaic", Commands: readers, Choices: []string{"keep", "split"}, key: "Mosaic",
			Help:  "`how` to leave a mosaic undeveloped: keep (one channel), split (R G1 G2 B at half the size)",
			parse: oneOf(func(r *Request, how string) { r.Settings.Mosaic = Mosaic(how) }),
		},
		{
			Field: "Options.Highlights", Flag: "highlights", Commands: readers, Choices: []string{"clip", "keep"}, key: "Highlights",
			Help:  "`what` to do with a DNG's blown highlights: clip (default, so that they stay neutral), keep",
			parse: oneOf(func(r *Request, what string) { r.Settings.KeepsHighlights = what == "keep" }),
		},
	}
}

func inputRows() []Row {
	return []Row{
		{
			Field: "Options.Pages", Flag: "pages", Commands: readers, Choices: []string{"all"}, key: "Pages",
			Help:  "the `pages` to read: all, or a list such as 0,2,4-11x2, counted from 0, or the name of an EXR's part (default the first)",
			parse: text(parsePages),
		},
		{
			Field: "Options.Select", Flag: "select", Commands: readers, key: "Select",
			Help:  "pick the pages of an ImageJ or OME file by its `axes`, such as c=1,z=0-9",
			parse: text(parseSelect),
		},
		{
			Field: "Options.Hyperstack", Flag: "hyperstack", Commands: readers, key: "Hyperstack",
			Help:  "read every time and slice of an ImageJ or OME file, with C as the channels",
			parse: switched(func(r *Request) { r.Pages.Hyperstack = true }),
		},
		{
			Field: "Options.Nodata", Flag: "nodata", Commands: readers, key: "Nodata",
			Help:  "the stored `number` that marks a missing sample",
			parse: anyNumber(func(r *Request, x float64) { r.Settings.Nodata = &x }),
		},
		{
			Field: "Options.Flip", Flag: "flip", Commands: readers, key: "Flip",
			Help:  "turn the picture upside down",
			parse: switched(func(r *Request) { r.Settings.Flip = true }),
		},
		{
			Field: "Options.Layer", Flag: "layer", Commands: readers, key: "Layer",
			Help: "read only the layer of this `name`, and drop its prefix",
			parse: text(func(r *Request, name string) error {
				r.Settings.Layer = name
				return nil
			}),
		},
		{
			Field: "Options.Channels", Flag: "channels", Commands: readers, key: "Channels",
			Help: "pick, order, rename and add channels, by a `list` such as B,G,R or A,diffuse.* or R=Y,G=Y,B=Y,A=1",
			parse: each(func(r *Request, item string) error {
				r.Settings.Channels = append(r.Settings.Channels, item)
				return nil
			}),
		},
		{
			Field: "Options.Window", Flag: "window", Commands: readers, Choices: []string{"display", "data"}, key: "Window",
			Help:     "the `window` of an EXR to read: display, data (by default EXR output keeps both, and other output gets display)",
			parse:    oneOf(func(r *Request, window string) { r.Settings.Window = Window(window) }),
			resolved: func(t *Target, s *Settings) string { return string(s.WindowFor(t.Format)) },
		},
		{
			Field: "Options.NoRestore", Flag: "no-restore", Commands: readers, key: "NoRestore",
			Help:  "ignore the record of its source that imgconv left in the file",
			parse: switched(func(r *Request) { r.NoRestore = true }),
		},
		{
			Field: "Options.MaxPixels", Flag: "max-pixels", Commands: readers,
			Help:  "refuse a page of more than `N` pixels (default 2^34)",
			parse: upTo(picture.MaxSide*picture.MaxSide, func(r *Request, n int64) { r.Settings.MaxPixels = n }),
		},
	}
}

func shapeRows() []Row {
	return []Row{
		{
			Field: "Options.Crop", Flag: "crop", Commands: readers, key: "Crop",
			Help:  "keep only the rectangle `WxH+X+Y`, counted from the top left",
			parse: text(parseCrop),
		},
		{
			Field: "Options.Rotate", Flag: "rotate", Commands: readers, Choices: []string{"90", "180", "270"}, key: "Rotate",
			Help:  "turn clockwise by these `degrees`: 90, 180, 270",
			parse: parseRotate,
		},
		{
			Field: "Options.Mirror", Flag: "mirror", Commands: readers, key: "Mirror",
			Help:  "swap left and right",
			parse: switched(func(r *Request) { r.Settings.Mirror = true }),
		},
		{
			Field: "Options.Resize", Flag: "resize", Commands: readers, key: "Resize",
			Help:  "resample to a `size`: WxH, Wx or xH (which keep the aspect), or N%",
			parse: text(parseResize),
		},
		{
			Field: "Options.Filter", Flag: "filter", Commands: readers, Choices: resample.Shapes(), key: "Filter",
			Help:  "the `filter` of --resize: nearest, box, triangle, lanczos3 (default lanczos3, and triangle for measurements)",
			parse: oneOf(func(r *Request, shape string) { r.Settings.Filter = resample.Shape(shape) }),
		},
		{
			Field: "Options.Align", Flag: "align", Commands: readers, Choices: []string{"edges", "corners"}, key: "Align",
			Help:  "`what` --resize keeps in place: edges (default), corners (the corner samples of a height grid)",
			parse: oneOf(func(r *Request, what string) { r.Settings.AlignsCorners = what == "corners" }),
		},
		{
			Field: "Options.Like", Flag: "like", Commands: Convert | Unpack, Input: FileName, key: "Like",
			Help:     "give the output the sample type, nodata and place on the map of this `file`",
			parse:    text(func(r *Request, path string) error { r.LikePath = path; return nil }),
			resolved: func(_ *Target, s *Settings) string { return s.Like.spelling() },
		},
	}
}

func numberRows() []Row {
	return []Row{
		{
			Field: "Options.Type", Flag: "type", Commands: Unpack | Convert, Choices: sample.Names(), key: "Type",
			Help:  "the output's sample `type`: " + strings.Join(sample.Names(), ", ") + " (default the recorded one, or the smallest that loses nothing)",
			parse: oneOf(func(r *Request, name string) { r.Settings.Type = sampleType(name) }),
		},
		{
			Field: "Options.Bits", Flag: "bits", Commands: readers, key: "Bits",
			Help:  "unsigned samples use only `N` bits, so 2^N - 1 is white",
			parse: upTo(32, func(r *Request, n int64) { r.Settings.Bits = int(n) }),
		},
		{
			Field: "Options.Unscale", Flag: "unscale", Commands: readers &^ Info, key: "Unscale",
			Help:  "apply GDAL's scale and offset, which gives float32 measurements",
			parse: switched(func(r *Request) { r.Settings.Unscale = true }),
		},
		{
			Field: "Options.Values", Flag: "values", Commands: readers, Choices: []string{"keep", "unit"}, key: "Values",
			Help:  "`how` to read integers: keep (as the stored numbers), unit (signed ones as -1..1)",
			parse: oneOf(func(r *Request, how string) { r.Settings.Values, r.Read.Stored = Values(how), Values(how) == Keep }),
		},
		{
			Field: "Options.Range", Flag: "range", Commands: conversions, Choices: automatic, key: "Range",
			Help:     "`LO:HI` or auto: for unsigned or unit16 output, the input's numbers that become black and white; for any other, what 0 and 1 become",
			parse:    text(func(r *Request, given string) (err error) { r.Settings.Range, err = parseRange(given); return err }),
			resolved: func(_ *Target, s *Settings) string { return s.Range.bounds() },
		},
		{
			Field: "Options.InputRange", Flag: "input-range", Commands: conversions, Choices: automatic, key: "InputRange",
			Help:     "`LO:HI` or auto: the input's numbers that become 0 and 1, for any output",
			parse:    text(func(r *Request, given string) (err error) { r.Settings.InputRange, err = parseRange(given); return err }),
			resolved: func(_ *Target, s *Settings) string { return s.InputRange.bounds() },
		},
		{
			Field: "Options.Fill", Flag: "fill", Commands: conversions, key: "Fill",
			Help:  "the `number` that nodata becomes (default NaN, or 0 in an integer with a range)",
			parse: anyNumber(func(r *Request, x float64) { r.Settings.Fill = &x }),
		},
		{
			Field: "Options.Round", Flag: "round", Commands: conversions &^ ToHalf, Choices: []string{"nearest", "trunc"}, key: "Round",
			Help:  "`how` to round to unit16: nearest (default), trunc",
			parse: oneOf(func(r *Request, how string) { r.Settings.Truncate = how == "trunc" }),
		},
		{
			Field: "Options.Overflow", Flag: "overflow", Commands: conversions &^ Pack, Choices: []string{"clamp", "inf"}, key: "Overflow",
			Help:  "`what` a value too large for a float becomes: clamp (the greatest finite one, by default), inf",
			parse: oneOf(func(r *Request, what string) { r.Settings.OverflowToInfinity = what == "inf" }),
		},
		{
			Field: "Options.Fit", Flag: "fit", Commands: conversions &^ Pack, key: "Fit",
			Help:  "scale by the power of two that best fits half's range",
			parse: switched(func(r *Request) { r.Settings.Fit = new(Fit) }),
		},
		{key: "SharedFit", resolved: func(_ *Target, s *Settings) string { return s.Fit.sharedPower() }},
		{
			Field: "Options.Exposure", Flag: "exposure", Commands: conversions | Stats, key: "Exposure",
			Help:  "brighten the colour by this many `stops`, in linear light",
			parse: between(-100, 100, func(r *Request, stops float64) { r.Settings.Exposure = stops }),
		},
		{
			Field: "Options.LUT", Flag: "lut", Commands: conversions, Input: FileName, key: "LUT",
			Help:     "take the colour through this .cube `file`, after --to and --exposure",
			parse:    text(func(r *Request, path string) error { r.LUTPath = path; return nil }),
			resolved: func(_ *Target, s *Settings) string { return s.lutDigest() },
		},
		{
			Field: "Options.From", Flag: "from", Commands: readers, Choices: colour.Names(), Describe: colour.Describe, key: "From",
			Help:  "the input's colour `space` (default what the file says):" + spaceList(),
			parse: text(func(r *Request, name string) (err error) { r.Settings.From, err = colour.Parse(name); return err }),
		},
		{
			Field: "Options.To", Flag: "to", Commands: conversions, Choices: colour.Names(), Describe: colour.Describe, key: "To",
			Help:  "convert the colour to this `space`",
			parse: text(func(r *Request, name string) (err error) { r.Settings.To, err = colour.Parse(name); return err }),
		},
		{
			Field: "Options.ColourLayers", Flag: "colour-layers", Commands: conversions, key: "ColourLayers",
			Help: "have --to and --exposure change the layers that match these `globs` too, such as diffuse,spec*",
			parse: each(func(r *Request, glob string) error {
				r.Settings.ColourLayers = append(r.Settings.ColourLayers, Glob(glob))
				return nil
			}),
		},
		{
			Field: "Options.Float", Flag: "float", Commands: ToHalf | Convert, key: "Float",
			Help: "keep the channels of an EXR that match these `globs` as float32, such as N.*,motion.?",
			parse: each(func(r *Request, glob string) error {
				r.Settings.Float = append(r.Settings.Float, Glob(glob))
				return nil
			}),
		},
		{
			Field: "Options.Alpha", Flag: "alpha", Commands: conversions, Choices: []string{"multiply", "straight", "keep", "none"}, key: "Alpha",
			Help:  "`what` to do with alpha: multiply (the default for EXR), straight (the default for PNG), keep (leave colour as it is), none (no channel is alpha)",
			parse: oneOf(func(r *Request, what string) { r.Settings.Alpha = Alpha(what) }),
		},
	}
}

func outputRows() []Row {
	var formats, compressions []string
	for _, format := range codec.Formats() {
		if format.Create != nil {
			formats, compressions = append(formats, format.Name), append(compressions, format.Compressions...)
		}
	}
	return []Row{
		{Field: "commandLine.Unit16", Flag: "unit16", Commands: Pack, Help: "pack as 1.15 fixed point, which is the default"},
		{
			Field: "Options.Format", Flag: "format", Commands: conversions, Choices: formats,
			Help:  "write this `format`, whatever the extension: " + strings.Join(formats, ", "),
			parse: text(func(r *Request, name string) error { r.output.format = name; return nil }),
		},
		{
			Field: "Options.Compression", Flag: "compression", Commands: conversions &^ Pack, key: "Compression",
			Choices:  slices.Compact(slices.Sorted(slices.Values(compressions))),
			Help:     "the compression `method`. EXR: zip (default), zips, piz, rle, none, and the lossy dwaa and dwab. TIFF: none (default), zip, lzw, zstd",
			parse:    text(func(r *Request, method string) error { r.output.write.Compression = method; return nil }),
			resolved: func(t *Target, _ *Settings) string { return t.Write.Compression },
		},
		{
			Field: "Options.Tile", Flag: "tile", Commands: conversions, Choices: []string{"64", "keep"}, key: "Tile",
			Help:  "write an EXR in tiles of this `size`: N, WxH, or keep (the input's own tiling and levels)",
			parse: text(parseTile),
		},
		{
			Field: "Options.Mipmap", Flag: "mipmap", Commands: conversions, key: "Mipmap",
			Help:  "add mip levels down to 1x1, for EXR (in tiles of 64 by default) or KTX2",
			parse: switched(func(r *Request) { r.Settings.Mipmap = true }),
		},
		{
			Field: "Options.Level", Flag: "level", Commands: conversions &^ Pack, key: "Level",
			Help:  "compress with the effort `N`, from 1 (fastest) to 9 (smallest) (default 4)",
			parse: upTo(9, func(r *Request, n int64) { r.output.write.Level = int(n) }),
		},
		{
			Field: "Options.DWALevel", Flag: "dwa-level", Commands: conversions &^ Pack, key: "DWALevel",
			Help:  "let dwaa and dwab lose more as `N` grows (default 45)",
			parse: between(0.001, 100000, func(r *Request, x float64) { r.output.write.DWALevel = x }),
		},
		{
			Field: "Options.Depth", Flag: "depth", Commands: conversions &^ Pack, Choices: []string{"10", "12", "16"}, key: "Depth",
			Help:  "the `bits` of DPX output: 10, 12, 16 (default: the source's if one of those, else 16)",
			parse: oneOf(func(r *Request, bits string) { r.Settings.Depth, _ = strconv.Atoi(bits) }),
		},
		{
			Field: "Options.Layout", Flag: "layout", Commands: conversions, Choices: []string{"interleaved", "planar"}, key: "Layout",
			Help:  "the `layout` of raw or .npy output: interleaved, planar (the default of to-half)",
			parse: oneOf(func(r *Request, layout string) { r.output.write.Layout = picture.Layout(layout) }),
		},
		{
			Field: "Options.Endian", Flag: "endian", Commands: conversions, Choices: byteOrders, key: "Endian",
			Help:  "the byte `order` of raw output: little (default), big",
			parse: oneOf(func(r *Request, order string) { r.output.endian = order }),
		},
		{
			Field: "Options.Attributes", Flag: "attr", Commands: conversions &^ Pack, Input: Repeated, key: "Attributes",
			Help:  "set an EXR attribute, as `NAME=VALUE` or NAME:TYPE=VALUE; may be repeated",
			parse: each(parseAttribute),
		},
		{
			Field: "Options.EraseAttributes", Flag: "erase-attr", Commands: conversions &^ Pack, Input: Repeated, key: "EraseAttributes",
			Help:  "drop the source's attributes whose names fit this `glob`; may be repeated",
			parse: each(parseErased),
		},
		{
			Field: "Options.TimeCode", Flag: "timecode", Commands: conversions &^ Pack, key: "TimeCode",
			Help:     "stamp the first frame `HH:MM:SS:FF` (;FF for drop frame), and the others by their numbers; needs --fps",
			parse:    text(parseTimeCode),
			resolved: func(_ *Target, s *Settings) string { return s.TimeCode.String() },
		},
		{
			Field: "Options.FPS", Flag: "fps", Commands: conversions &^ Pack, Choices: []string{"23.976", "24", "25", "29.97", "30"}, key: "FPS",
			Help:  "write this frame `rate`, such as 24, 23.976 or 30000/1001",
			parse: text(parseFrameRate),
		},
		{
			Field: "Options.NoRecord", Flag: "no-record", Commands: conversions, key: "NoRecord",
			Help:  "write neither imgconv's record of the source nor its hash of the flags",
			parse: switched(func(r *Request) { r.Settings.NoRecord = true }),
		},
		{
			Field: "Options.Force", Flag: "force", Short: "f", Commands: conversions | Diff | Preview,
			Help:  "replace another program's TIFF, a write-protected file, or a file of the input's format",
			parse: switched(func(r *Request) { r.Force = true }),
		},
		{
			Field: "Options.Sync", Flag: "sync", Commands: conversions,
			Help:  "flush each output to the disk before it gets its name",
			parse: switched(func(r *Request) { r.Sync = true }),
		},
	}
}

func batchRows() []Row {
	return []Row{
		{
			Field: "Batch.Folder", Flag: "output-dir", Short: "o", Commands: conversions, Input: FolderName,
			Help: "take every name as an input, and write to this `folder`",
		},
		{Field: "Batch.Recursive", Flag: "recursive", Short: "r", Commands: conversions, Help: "take the folders below a folder too, and keep the tree"},
		{Field: "Batch.Stack", Flag: "stack", Commands: conversions, Help: "make one output, named last, of all the inputs, a page each"},
		{Field: "Batch.Include", Flag: "include", Commands: conversions, Help: "take files with these `extensions` from a folder too, such as dng,dpx"},
		{
			Field: "Batch.Frames", Flag: "frames", Commands: conversions,
			Help:  "the `frames` of a #### or %04d name, such as 1001-1100 or 1-99x2 (default the first that exists to the last)",
			parse: text(parseFrames),
		},
		{
			Field: "Batch.Renumber", Flag: "renumber", Commands: conversions, key: "Renumber",
			Help:     "give the first frame's output the number `N`, and keep the gaps",
			parse:    parseRenumber,
			resolved: func(_ *Target, s *Settings) string { return s.renumbering() },
		},
		{Field: "commandLine.FilesFrom", Flag: "files-from", Commands: conversions, Input: FileName, Help: "read the inputs' names from this `file`, or - for stdin"},
		{
			Field: "Batch.Shard", Flag: "shard", Commands: conversions,
			Help:  "take share `K/N` of the files, with K from 1",
			parse: text(parseShard),
		},
		{
			Field: "Options.SkipExisting", Flag: "skip-existing", Commands: conversions,
			Help:  "leave outputs that are whole and were made with the same flags",
			parse: switched(func(r *Request) { r.SkipExisting = true }),
		},
		{
			Field: "Options.Update", Flag: "update", Commands: conversions,
			Help:  "do as --skip-existing does, but redo outputs that are older than their inputs",
			parse: switched(func(r *Request) { r.SkipExisting, r.Update = true, true }),
		},
		{
			Field: "Options.Verify", Flag: "verify", Commands: conversions,
			Help:  "decode all of an output before skipping it",
			parse: switched(func(r *Request) { r.Verify = true }),
		},
		{
			Field: "Options.DryRun", Flag: "dry-run", Short: "n", Commands: conversions,
			Help:  "read the headers, list the work, and write nothing",
			parse: switched(func(r *Request) { r.DryRun = true }),
		},
	}
}

func globalRows() []Row {
	return []Row{
		{
			Field: "Config.Backend", Flag: "backend", Commands: Root,
			Choices: []string{"auto", "cpu", "opencl", "cuda", "cpu:scalar", "cpu:avx2", "cpu:avx512", "cpu:neon"},
			Help:    "where the pixels run: auto, cpu, opencl, cuda, or a `name` from 'imgconv backends'; also set by IMGCONV_BACKEND",
		},
		{Field: "Config.Threads", Flag: "threads", Commands: Root, Help: "keep `N` cores busy (default all)"},
		{Field: "commandLine.JSON", Flag: "json", Commands: Root, Help: "print one JSON object a line"},
		{Field: "commandLine.Quiet", Flag: "quiet", Short: "q", Commands: Root, Help: "print errors only"},
		{
			Field: "Options.Strict", Flag: "strict", Commands: Root,
			Help:  "fail, with no output, on any warning",
			parse: switched(func(r *Request) { r.Strict = true }),
		},
	}
}

// commandRows belong to one command each.
func commandRows() []Row {
	return []Row{
		{
			Field: "DiffOptions.Tolerance", Flag: "tolerance", Commands: Diff,
			Help:  "the largest `difference` of values that counts as none",
			parse: between(0, math.MaxFloat64, func(r *Request, x float64) { r.Tolerance = x }),
		},
		{
			Field: "DiffOptions.HeatMap", Flag: "heat-map", Commands: Diff, Input: FileName,
			Help:  "write a PNG `file` of where the pictures differ: black is equal, white the largest difference, cyan not finite",
			parse: text(func(r *Request, path string) error { r.HeatMap = path; return nil }),
		},
		{
			Field: "PreviewOptions.Exposure", Flag: "exposure", Commands: Preview,
			Help:  "brighten the preview by this many `stops`",
			parse: between(-200, 200, func(r *Request, stops float64) { r.PreviewExposure = stops }),
		},
		{
			Field: "PreviewOptions.Mark", Flag: "mark", Commands: Preview,
			Help:  "paint NaN magenta, and clipped values red or blue",
			parse: switched(func(r *Request) { r.Mark = true }),
		},
		{Field: "commandLine.Bench", Flag: "bench", Commands: Backends, Help: "time the main operations on each backend, or on the one that --backend names"},
	}
}
