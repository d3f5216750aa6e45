package cmd

import (
	"cmp"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/imgconv/imgconv/codec"
	"github.com/imgconv/imgconv/convert"
	"github.com/imgconv/imgconv/internal/colour"
	"github.com/imgconv/imgconv/internal/sample"
)

func (a *app) globalFlags(root *cobra.Command) {
	declare(root, aboutAll, func(f topic) {
		a.config.Backend = cmp.Or(os.Getenv("IMGCONV_BACKEND"), "auto")
		f.choice(&a.config.Backend, "backend", "where the pixels run: auto, cpu, opencl, cuda, or a `name` from 'imgconv backends'; also set by IMGCONV_BACKEND",
			"auto", "cpu", "opencl", "cuda", "cpu:scalar", "cpu:avx2", "cpu:avx512", "cpu:neon")
		f.IntVar(&a.config.Threads, "threads", 0, "keep `N` cores busy (default all)")
		f.BoolVar(&a.json, "json", false, "print one JSON object a line")
		f.BoolVarP(&a.quiet, "quiet", "q", false, "print errors only")
		f.BoolVar(&a.options.Strict, "strict", false, "fail, with no output, on any warning")
	})
}

// inputFlags are those of every command that reads a picture.
func (a *app) inputFlags(command *cobra.Command) {
	o := &a.options
	declare(command, aboutInput, func(f topic) {
		f.choice(&o.Pages, "pages", "the `pages` to read: all, N or A-B, from 0 (default the first)", "all")
		f.StringSliceVar(&o.Channels, "channels", nil, "pick, order, rename and add channels, by a `list` such as B,G,R or R=Y,G=Y,B=Y,A=1")
		f.BoolVar(&o.Flip, "flip", false, "reverse the rows")
		f.choice(&o.Window, "window", "the `window` of an EXR: display, data (default both toward EXR, else display)", "display", "data")
		f.optional(&o.Nodata, "nodata", "the stored `number` that marks a missing sample")
		f.BoolVar(&o.NoRestore, "no-restore", false, "ignore imgconv's record of the source")
		f.Int64Var(&o.MaxPixels, "max-pixels", 0, "refuse a page of more than `N` pixels (default 2^34)")
	})
	declare(command, aboutRaw, func(f topic) {
		f.choice(&o.Raw.Size, "raw-size", "read the input as raw samples of the size `WxH[xC]`")
		f.choice(&o.Raw.Type, "raw-type", "their `type` (default u16)", sample.Names()...)
		f.choice(&o.Raw.Endian, "raw-endian", "their byte `order`: little (default), big", "little", "big")
		f.choice(&o.Raw.Layout, "raw-layout", "their `layout`, or an .npy's: interleaved, planar, stack (of C pages)", "interleaved", "planar", "stack")
		f.Int64Var(&o.Raw.Offset, "raw-offset", 0, "`bytes` before the first sample")
		f.Int64Var(&o.Raw.Stride, "raw-stride", 0, "`bytes` from one row to the next")
	})
	declare(command, aboutNumbers, func(f topic) {
		f.IntVar(&o.Bits, "bits", 0, "unsigned samples use only `N` bits, so 2^N - 1 is white")
		f.choice(&o.Values, "values", "`how` to read integers: keep (the stored numbers), unit (signed ones as -1..1)", "keep", "unit")
		f.choice(&o.From, "from", "the input's colour `space` (default what the file says): "+strings.Join(colour.Names(), ", "), colour.Names()...)
	})
}

func (a *app) conversionFlags(command *cobra.Command, preset convert.Preset) {
	o := &a.options
	a.inputFlags(command)
	declare(command, aboutNumbers, func(f topic) {
		f.choice(&o.To, "to", "convert the colour to this `space`", colour.Names()...)
		f.choice(&o.Range, "range", "`LO:HI` or auto: the input's numbers that become black and white in an unsigned or unit16 output; "+
			"in any other, what 0 and 1 become", "auto")
		f.choice(&o.InputRange, "input-range", "`LO:HI` or auto: the input's numbers that become 0 and 1, in any output", "auto")
		f.optional(&o.Fill, "fill", "the `number` that nodata becomes (default NaN, or 0 under --range)")
		if preset != convert.Pack {
			f.BoolVar(&o.Fit, "fit", false, "scale by the power of two that best fits half's range")
			f.choice(&o.Overflow, "overflow", "`what` too large a float becomes: clamp (default), inf", "clamp", "inf")
		}
		f.choice(&o.Alpha, "alpha", "`what` to do with alpha: multiply (the default for EXR), straight (the default for PNG), "+
			"keep (leave colour as it is), none (no channel is alpha)", "multiply", "straight", "keep", "none")
		if preset != convert.ToHalf {
			f.choice(&o.Round, "round", "`how` to round toward unit16: nearest (default), trunc", "nearest", "trunc")
		}
	})
	a.outputFlags(command, preset)
	a.batchFlags(command)
}

func (a *app) outputFlags(command *cobra.Command, preset convert.Preset) {
	o := &a.options
	var formats, compressions []string
	for _, format := range codec.Formats() {
		if format.Create != nil {
			formats, compressions = append(formats, format.Name), append(compressions, format.Compressions...)
		}
	}
	declare(command, aboutOutput, func(f topic) {
		switch preset {
		case convert.Pack:
			f.Bool("unit16", false, "pack as 1.15 fixed point, which is the default")
		case convert.Unpack, "":
			f.choice(&o.Type, "type", "the samples' `type`: "+strings.Join(sample.Names(), ", ")+
				" (default the recorded one, or the smallest that loses nothing)", sample.Names()...)
		}
		f.choice(&o.Format, "format", "the `format`, instead of the extension's: "+strings.Join(formats, ", "), formats...)
		if preset != convert.Pack {
			f.choice(&o.Compression, "compression", "the `method`. EXR: zip (default), zips, piz, rle, none. TIFF: none (default), zip, lzw, zstd",
				slices.Compact(slices.Sorted(slices.Values(compressions)))...)
			f.IntVar(&o.Level, "level", 0, "effort `N`, from 1 (fastest) to 9 (smallest) (default 4)")
			f.StringArrayVar(&o.Attributes, "attr", nil, "set an EXR attribute, as `NAME=VALUE` or NAME:TYPE=VALUE; may be repeated")
		}
		f.choice(&o.Layout, "layout", "the `layout` of raw and .npy: interleaved, planar (the default of to-half)", "interleaved", "planar")
		f.choice(&o.Endian, "endian", "the byte `order` of raw: little (default), big", "little", "big")
		a.forceFlag(f)
		f.BoolVar(&o.Sync, "sync", false, "flush each output to the disk before it gets its name")
	})
}

func (a *app) batchFlags(command *cobra.Command) {
	b, o := &a.batch, &a.options
	declare(command, aboutBatches, func(f topic) {
		f.StringVarP(&b.Folder, "output-dir", "o", "", "take every name as an input, and write to this `folder`")
		f.BoolVarP(&b.Recursive, "recursive", "r", false, "take the folders below a folder too, and keep the tree")
		f.choice(&b.Frames, "frames", "the `frames` of a #### or %04d name, such as 1001-1100 or 1-99x2 (default the first that exists to the last)")
		f.StringVar(&a.filesFrom, "files-from", "", "read the inputs' names from this `file`, or - for stdin")
		f.choice(&b.Shard, "shard", "take share `K/N` of the files, with K from 1")
		f.BoolVar(&o.SkipExisting, "skip-existing", false, "leave outputs that are whole and were made with the same flags")
		f.BoolVar(&o.Update, "update", false, "as --skip-existing, but redo outputs that are older than their inputs")
		f.BoolVar(&o.Verify, "verify", false, "decode all of an output before skipping it")
		f.StringSliceVar(&b.Include, "include", nil, "take files with these `extensions` from a folder too, such as dng,dpx")
		f.BoolVarP(&o.DryRun, "dry-run", "n", false, "read the headers, list the work, and write nothing")
	})
	cobra.CheckErr(command.MarkFlagDirname("output-dir"))
}

func (a *app) forceFlag(f topic) {
	f.BoolVarP(&a.options.Force, "force", "f", false, "replace another program's TIFF, a write-protected file, or a file of the input's format")
}
