package convert

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/imgconv/imgconv/codec"
	"github.com/imgconv/imgconv/convert/internal/names"
	"github.com/imgconv/imgconv/internal/files"
	"github.com/imgconv/imgconv/internal/picture"
	"github.com/imgconv/imgconv/internal/sample"
)

// list returns this shard's files and those of all shards, once it is sure that
// they destroy nothing. Those that are known to be unreadable go to j.unreadable.
func (j *job) list(ctx context.Context, batch Batch) (pairs, all []names.Pair, err error) {
	var p parser
	shard, shards := p.shard(batch.Shard)
	p.check(batch.Shard == "" || j.Range != "auto" && j.InputRange != "auto", "an automatic range would give each shard a range of its own: give LO:HI")
	p.check(batch.Output == "" || batch.Folder == "", "name an output or a folder for them, not both")
	p.check(!slices.Contains(batch.Inputs, files.Standard) || len(batch.Inputs) == 1 && batch.Folder == "",
		"standard input has no name for its output: convert it alone, with no -o")
	p.check(!j.Verify || j.SkipExisting, "--verify checks what would be skipped: give --skip-existing or --update")
	request := names.Request{
		Inputs: batch.Inputs, Output: batch.Output, Folder: batch.Folder, Recursive: batch.Recursive,
		Frames: p.frames(batch.Frames), Extension: j.format.Extensions[0], Note: batch.Note,
		Rank: func(name string) names.Rank { return j.rank(name, batch.Include) },
		IsForeign: func(path string) bool {
			format, _ := foreignFormat(ctx, path) // one that cannot be read counts as foreign
			return format != nil
		},
	}
	if request.Note == nil {
		request.Note = func(string) {}
	}
	_, numbered := names.ParsePattern(batch.Output)
	if j.numbersPages = numbered && j.Pages != ""; batch.Output == "" && j.firstPage != j.lastPage && !j.format.Has(picture.Stacks) {
		j.numbersPages, request.Extension = true, ".####"+request.Extension
	}
	if p.err != nil {
		return nil, nil, p.err
	}
	listed, err := request.Pairs()
	if err != nil {
		return nil, nil, err
	}
	for i, pair := range listed {
		if pair.Err == nil {
			all = append(all, pair)
		}
		switch {
		case i%shards != shard:
		case pair.Err == nil:
			pairs = append(pairs, pair)
		default:
			j.unreadable = append(j.unreadable, Result{
				Input: pair.Input, Output: pair.Output, Status: Failed, Backend: j.backend.Name(), Err: about(pair.Input, pair.Err),
			})
		}
	}
	j.guard = newGuard(all, j.Options)
	for _, pair := range pairs {
		err := j.guard.check(ctx, pair.Output)
		if err == nil && batch.Output != "" && !pair.Frame {
			err = j.guard.checkNotAGlob(ctx, pair, j.read)
		}
		if err != nil {
			return nil, nil, err
		}
	}
	return pairs, all, names.CheckClashes(all, j.guard.aliases.Same)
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
func (j *job) rank(name string, include []string) names.Rank {
	extension := strings.ToLower(filepath.Ext(name))
	isIncluded := func(given string) bool {
		return strings.EqualFold("."+strings.TrimLeft(strings.TrimSpace(given), "*."), extension)
	}
	format, isFallback := codec.Lookup(extension), slices.Contains(fallbackKinds, extension)
	switch {
	case slices.ContainsFunc(include, isIncluded), j.Raw.Size != "" && (format == nil || format.Sniff == nil):
		return names.Taken
	case format == nil && !isFallback && !slices.Contains(otherKinds, extension):
		return names.NoPicture
	case j.Raw.Size != "", j.Preset == Unpack && (format == nil || !slices.Contains(format.Types, sample.Unit16)):
		return names.PassedOver
	case isFallback:
		return names.Fallback
	case format == nil:
		return names.PassedOver
	}
	return names.Taken
}
