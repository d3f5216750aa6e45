package convert

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/imgconv/imgconv/codec"
	"github.com/imgconv/imgconv/convert/internal/names"
	"github.com/imgconv/imgconv/internal/files"
	"github.com/imgconv/imgconv/internal/picture"
	"github.com/imgconv/imgconv/internal/sample"
)

// list returns this shard's files and those of all shards, once it is sure that
// they destroy nothing.
func (j *job) list(ctx context.Context, batch Batch) (pairs, all []names.Pair, err error) {
	var p parser
	shard, shards := p.shard(batch.Shard)
	p.check(batch.Shard == "" || j.Range != "auto" && j.InputRange != "auto", "an automatic range would give each shard a range of its own: give LO:HI")
	p.check(batch.Output == "" || batch.Folder == "", "name an output or a folder for them, not both")
	p.check(!slices.Contains(batch.Inputs, files.Standard) || len(batch.Inputs) == 1 && batch.Folder == "",
		"standard input has no name for its output: convert it alone, with no -o")
	request := names.Request{
		Inputs: batch.Inputs, Output: batch.Output, Folder: batch.Folder, Recursive: batch.Recursive,
		Frames: p.frames(batch.Frames), Extension: j.format.Extensions[0], Takes: j.takes,
	}
	_, numbered := names.ParsePattern(batch.Output)
	if j.numbersPages = numbered && j.Pages != ""; batch.Output == "" && j.firstPage != j.lastPage && !j.format.Has(picture.Stacks) {
		j.numbersPages, request.Extension = true, ".####"+request.Extension
	}
	if p.err != nil {
		return nil, nil, p.err
	}
	all, err = request.Pairs()
	if err == nil {
		err = checkClashes(all)
	}
	if err != nil {
		return nil, nil, err
	}
	j.guard = newGuard(all, j.Force)
	for i := shard; i < len(all) && err == nil; i += shards {
		pairs, err = append(pairs, all[i]), j.guard.check(ctx, all[i].Output)
		if err == nil && batch.Output != "" && !all[i].Frame {
			err = j.guard.checkNotAGlob(ctx, all[i], j.read)
		}
	}
	return pairs, all, err
}

// takes reports whether a file in a folder is one that the command reads.
func (j *job) takes(name string) bool {
	format := codec.Lookup(filepath.Ext(name))
	switch {
	case j.Raw.Size != "":
		return format == nil || format.Sniff == nil
	case format == nil:
		return false
	}
	return j.Preset != Unpack || slices.Contains(format.Types, sample.Unit16)
}
