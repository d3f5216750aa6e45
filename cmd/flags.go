package cmd

import (
	"cmp"
	"os"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/imgconv/imgconv/convert"
)

func (a *app) globalFlags(root *cobra.Command) {
	f := root.PersistentFlags()
	f.StringVar(&a.config.Backend, "backend", cmp.Or(os.Getenv("IMGCONV_BACKEND"), "auto"),
		"where the pixels run: auto, cpu, opencl, cuda, or a `name` from 'imgconv backends'")
	f.IntVar(&a.config.Threads, "threads", 0, "cores to use (default all)")
	f.BoolVar(&a.json, "json", false, "print one JSON object a line")
	f.BoolVarP(&a.quiet, "quiet", "q", false, "print errors only")
	f.BoolVar(&a.options.Strict, "strict", false, "fail, with no output, on any warning")
}

func (a *app) inputFlags(command *cobra.Command) {
	f, o := command.Flags(), &a.options
	f.StringVar(&o.Raw.Size, "raw-size", "", "read the input as raw samples of this size, `WxH[xC]`")
	f.StringVar(&o.Raw.Type, "raw-type", "", "sample `type` of raw input (default u16)")
	f.StringVar(&o.Raw.Endian, "raw-endian", "", "byte `order` of raw input: little, big")
	f.StringVar(&o.Raw.Layout, "raw-layout", "", "`layout` of raw input: interleaved, planar, stack")
	f.Int64Var(&o.Raw.Offset, "raw-offset", 0, "`bytes` before the first raw sample")
	f.Int64Var(&o.Raw.Stride, "raw-stride", 0, "`bytes` from one raw row to the next")
	f.StringVar(&o.Pages, "pages", "", "the `pages` to read: all, N or A-B, from 0 (default the first)")
	f.Var(optionalNumber{&o.Nodata}, "nodata", "the stored `number` that marks a missing sample")
	f.StringSliceVar(&o.Channels, "channels", nil, "pick, order, rename and add channels, such as `R=Y,G=Y,B=Y,A=1`")
	f.BoolVar(&o.Flip, "flip", false, "reverse the rows")
	f.StringVar(&o.Window, "window", "", "the `window` of an EXR to read: display, data (default both toward EXR, else display)")
	f.BoolVar(&o.NoRestore, "no-restore", false, "ignore imgconv's record of the source")
	f.IntVar(&o.Bits, "bits", 0, "unsigned samples use only this many bits")
	f.StringVar(&o.Values, "values", "", "keep: the stored numbers, unscaled; unit: signed samples as -1..1")
	f.StringVar(&o.From, "from", "", "the input's colour `space` (default what the file says)")
	f.Int64Var(&o.MaxPixels, "max-pixels", 0, "refuse a page of more pixels (default 2^34)")
}

func (a *app) conversionFlags(command *cobra.Command, preset convert.Preset) {
	a.inputFlags(command)
	f, o := command.Flags(), &a.options
	if preset == "" || preset == convert.Unpack {
		f.StringVar(&o.Type, "type", "", "output sample `type`: u8, i8, u16, i16, u32, i32, f16, f32, f64, unit16")
	}
	if preset == convert.Pack {
		f.Bool("unit16", true, "pack as 1.15 fixed point, the only packing")
	}
	f.StringVar(&o.Range, "range", "", "the numbers that stand for 0 and 1: `LO:HI`, or auto")
	f.Var(optionalNumber{&o.Fill}, "fill", "the `number` that nodata becomes (default NaN, or 0 under --range)")
	f.StringVar(&o.Round, "round", "", "toward unit16: nearest (default), trunc")
	f.StringVar(&o.Overflow, "overflow", "", "values too large for a float type: clamp (default), inf")
	f.BoolVar(&o.Fit, "fit", false, "scale by the power of two that best fits half's range")
	f.StringVar(&o.To, "to", "", "convert the colour to this `space`")
	f.StringVar(&o.Alpha, "alpha", "", "straight alpha toward EXR: multiply (default), keep")
	f.StringVar(&o.Format, "format", "", "output format, instead of the extension's")
	f.StringVar(&o.Compression, "compression", "", "EXR: zip (default), zips, piz, rle, none; TIFF: none (default), zip, lzw, zstd")
	f.StringArrayVar(&o.Attributes, "attr", nil, "set an EXR attribute, `NAME=VALUE`; may be repeated")
	f.IntVar(&o.Level, "level", 0, "compression effort, from 1 (fastest) to 9 (smallest) (default 4)")
	f.StringVar(&o.Layout, "layout", "", "raw and .npy output: interleaved, planar")
	f.StringVar(&o.Endian, "endian", "", "raw output: little (default), big")
}

func (a *app) batchFlags(command *cobra.Command) {
	f, b, o := command.Flags(), &a.batch, &a.options
	f.StringVarP(&b.Folder, "output-dir", "o", "", "write the outputs of all the names to this `folder`")
	f.BoolVarP(&b.Recursive, "recursive", "r", false, "take the folders below a folder too, and keep the tree")
	f.StringVar(&b.Frames, "frames", "", "the `frames` of a #### or %04d name, such as 1001-1100 or 1-99x2")
	f.StringVar(&a.filesFrom, "files-from", "", "read the inputs' names from this `file`, or - for stdin")
	f.StringVar(&b.Shard, "shard", "", "take share `K/N` of the files, with K from 1")
	f.BoolVar(&o.SkipExisting, "skip-existing", false, "leave outputs that are whole and were made with the same flags")
	f.BoolVarP(&o.DryRun, "dry-run", "n", false, "read the headers, list the work, and write nothing")
	a.forceFlag(command)
	f.BoolVar(&o.Sync, "sync", false, "flush each output to the disk before it gets its name")
}

func (a *app) forceFlag(command *cobra.Command) {
	command.Flags().BoolVarP(&a.options.Force, "force", "f", false, "replace another program's TIFF, or a file of the input's format")
}

// optionalNumber is a flag that leaves nil behind if it is not given.
type optionalNumber struct{ value **float64 }

func (optionalNumber) Type() string   { return "number" }
func (optionalNumber) String() string { return "" }

func (n optionalNumber) Set(text string) error {
	x, err := strconv.ParseFloat(text, 64)
	*n.value = &x
	return err
}
