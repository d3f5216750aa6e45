package batch

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/imgconv/imgconv/codec"
	"github.com/imgconv/imgconv/convert/internal/job"
	"github.com/imgconv/imgconv/convert/internal/names"
	"github.com/imgconv/imgconv/convert/internal/overwrite"
	"github.com/imgconv/imgconv/internal/files"
	"github.com/imgconv/imgconv/internal/option"
	"github.com/imgconv/imgconv/internal/picture"
	"github.com/imgconv/imgconv/internal/sample"
)

// A listing is the files of a run.
type listing struct {
	// all are those of every shard, and shard those of this one. Neither has the
	// unreadable ones, whose failure is known from the listing alone.
	all, shard, unreadable []names.Pair
}

// list finds the files, and makes sure that their outputs destroy nothing. It
// completes common with the guard, and with whether pages are numbered.
func list(ctx context.Context, common *job.Common, given Files) (*listing, error) {
	switch {
	case given.Output != "" && given.Folder != "":
		return nil, picture.Usage(errors.New("name an output or a folder for them, not both"))
	case slices.Contains(given.Inputs, files.Standard) && (len(given.Inputs) > 1 || given.Folder != ""):
		return nil, picture.Usage(errors.New("standard input has no name for its output: convert it alone, with no -o"))
	}
	request, format := common.Request, common.Target.Format
	wanted := namesOf(ctx, common, given)
	_, numbered := names.ParsePattern(given.Output)
	common.NumbersPages = numbered && request.Pages.Given()
	if given.Output == "" && request.Pages.Stack() && !format.Has(picture.Stacks) {
		common.NumbersPages, wanted.Extension = true, ".####"+wanted.Extension
	}
	pairs, err := wanted.Pairs()
	if err != nil {
		return nil, err
	}
	listed := divide(pairs, request.Shard)
	if request.Settings.TimeCode != nil && !hasFrameNumbers(common, listed.all) {
		return nil, picture.Usage(errors.New("--timecode counts by the inputs' frame numbers: name them with a pattern, such as plate.####.tif"))
	}
	common.Guard = overwrite.NewGuard(listed.all, request)
	for _, pair := range listed.shard {
		err := common.Guard.Check(ctx, pair.Output)
		if err == nil && given.Output != "" && !pair.Frame {
			err = common.Guard.CheckNotAGlob(ctx, pair)
		}
		if err != nil {
			return nil, err
		}
	}
	return listed, common.Guard.CheckClashes(listed.all)
}

// hasFrameNumbers reports whether each output is a frame of a pattern, or the only one.
func hasFrameNumbers(common *job.Common, pairs []names.Pair) bool {
	several := len(pairs) > 1 || common.NumbersPages && common.Request.Pages.Stack()
	return !several || !slices.ContainsFunc(pairs, func(p names.Pair) bool { return !p.Frame })
}

func namesOf(ctx context.Context, common *job.Common, given Files) names.Request {
	request, format := common.Request, common.Target.Format
	return names.Request{
		Inputs: given.Inputs, Output: given.Output, Folder: given.Folder, Recursive: given.Recursive,
		Frames: request.Frames, Renumber: request.Renumber, Extension: format.Extensions[0], Note: given.Note,
		Rank:      func(name string) names.Rank { return rank(request, name, given.Include) },
		IsForeign: func(path string) bool { return overwrite.IsForeign(ctx, path) },
	}
}

func divide(pairs []names.Pair, shard option.Shard) *listing {
	listed := new(listing)
	for i, pair := range pairs {
		if pair.Err == nil {
			listed.all = append(listed.all, pair)
		}
		switch {
		case i%shard.Count != shard.Index:
		case pair.Err == nil:
			listed.shard = append(listed.shard, pair)
		default:
			listed.unreadable = append(listed.unreadable, pair)
		}
	}
	return listed
}

var (
	// fallbackKinds often lie beside a TIFF or an EXR of the same name, with which
	// their outputs would clash.
	fallbackKinds = strings.Fields(".dng .dpx .fits .fit .fts .ktx2")
	// otherKinds are pictures that a folder gives only if they are asked for.
	otherKinds = strings.Fields(`.jpg .jpeg .jp2 .j2k .jxl .webp .avif .heic .heif .gif .bmp .tga .psd .psb .dds .ktx .cin .sgi .pbm .pam .tx
		.3fr .arw .cr2 .cr3 .crw .iiq .mrw .nef .nrw .orf .pef .raf .rw2 .srw .x3f .stk .lsm .czi .nd2 .dcm`)
)

// rank says when a file in a folder is an input of the command.
func rank(request *option.Request, name string, include []string) names.Rank {
	extension := strings.ToLower(filepath.Ext(name))
	isIncluded := func(given string) bool {
		return strings.EqualFold("."+strings.TrimLeft(strings.TrimSpace(given), "*."), extension)
	}
	format, isFallback := codec.Lookup(extension), slices.Contains(fallbackKinds, extension)
	readsRaw, headerless := request.Read.Raw.Width != 0, format == nil || format.Sniff == nil
	holdsUnit16 := format != nil && slices.Contains(format.Types, sample.Unit16)
	switch {
	case slices.ContainsFunc(include, isIncluded), readsRaw && headerless:
		return names.Taken
	case format == nil && !isFallback && !slices.Contains(otherKinds, extension):
		return names.NoPicture
	case readsRaw, request.Preset == option.UnpackPreset && !holdsUnit16:
		return names.PassedOver
	case isFallback:
		return names.Fallback
	case format == nil:
		return names.PassedOver
	}
	return names.Taken
}
