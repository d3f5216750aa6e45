// Package overwrite knows which outputs would destroy something, and refuses them.
package overwrite

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/imgconv/imgconv/codec"
	"github.com/imgconv/imgconv/convert/internal/names"
	"github.com/imgconv/imgconv/internal/files"
	"github.com/imgconv/imgconv/internal/option"
	"github.com/imgconv/imgconv/internal/picture"
)

// A Guard protects the inputs of a run, and files that may be masters.
type Guard struct {
	// inputs are grouped by size and time, so that an output is compared with few of them.
	inputs  map[files.Stamp][]guardedInput
	aliases files.Aliases
	request *option.Request
}

type guardedInput struct {
	path string
	info fs.FileInfo
}

// NewGuard notes the inputs of a run.
func NewGuard(pairs []names.Pair, request *option.Request) *Guard {
	g := &Guard{inputs: map[files.Stamp][]guardedInput{}, request: request}
	for _, pair := range append(slices.Clip(pairs), names.Pair{Input: request.LikePath}, names.Pair{Input: request.LUTPath}) {
		info, err := os.Stat(pair.Input)
		if pair.Input == files.Standard {
			info, err = os.Stdin.Stat()
		}
		if err == nil {
			stamp := files.StampOf(info)
			g.inputs[stamp] = append(g.inputs[stamp], guardedInput{pair.Input, info})
		}
	}
	return g
}

// Existing returns nil unless path names a regular file.
func Existing(path string) fs.FileInfo {
	if info, err := os.Stat(path); err == nil && path != files.Standard && info.Mode().IsRegular() {
		return info
	}
	return nil
}

// Check refuses to replace an input, a write-protected file, or a TIFF that may be
// another program's master.
func (g *Guard) Check(ctx context.Context, output string) error {
	info := Existing(output)
	switch {
	case info == nil:
		return nil
	case g.isInput(output, info):
		return picture.Usage(fmt.Errorf("%s is an input, and is never replaced: name another output", output))
	case g.request.Force:
		return nil
	}
	switch format, err := foreignFormat(ctx, output); {
	case format == nil || format.Name != "tiff":
	case err != nil:
		return picture.Usage(fmt.Errorf("%s cannot be read to tell whether imgconv wrote it (%w): give --force to replace it", output, err))
	default:
		return picture.Usage(fmt.Errorf("%s is a %s that imgconv did not write: give --force to replace it", output, format.Name))
	}
	if g.request.SkipExisting { // it may not need replacing
		return nil
	}
	return checkUnprotected(output)
}

func (g *Guard) isInput(output string, info fs.FileInfo) bool {
	var resolver names.Resolver
	return slices.ContainsFunc(g.inputs[files.StampOf(info)], func(input guardedInput) bool {
		return os.SameFile(input.info, info) || g.aliases.Same(resolver.Resolve(output), resolver.Resolve(input.path))
	})
}

func checkUnprotected(output string) error {
	if info := Existing(output); info != nil && info.Mode()&0o200 == 0 {
		return picture.Usage(fmt.Errorf("%s is write-protected: give --force to replace it", output))
	}
	return nil
}

// Create starts an output, unless the file that it would replace is write-protected.
func (g *Guard) Create(path string) (*files.Output, error) {
	if err := checkUnprotected(path); err != nil && !g.request.Force {
		return nil, err
	}
	return files.Create(path, g.request.Sync)
}

// foreignFormat returns a file's format if imgconv marks its own files of that
// format, and this one is not seen to have the mark. The error says why it could
// not be read.
func foreignFormat(ctx context.Context, path string) (*picture.Format, error) {
	file, err := files.Open(ctx, path)
	if err != nil {
		if named := codec.Lookup(filepath.Ext(path)); named != nil && named.IsOurs != nil && !errors.Is(err, fs.ErrNotExist) {
			return named, err
		}
		return nil, err
	}
	defer file.Close()
	format, err := codec.Identify(file, path, picture.ReadOptions{})
	if err != nil || format.IsOurs == nil || format.IsOurs(file) {
		return nil, err
	}
	return format, nil
}

// CheckNotAGlob refuses what `to-half *.raw` looks like when it matches two files.
func (g *Guard) CheckNotAGlob(ctx context.Context, pair names.Pair) error {
	options := g.request.Read
	if g.request.Force {
		return nil
	}
	var outputOptions picture.ReadOptions
	if filepath.Ext(pair.Output) == filepath.Ext(pair.Input) { // nothing else tells raw samples named *.dat
		outputOptions = options
	}
	return Peek(ctx, pair.Output, outputOptions, func(output *picture.Format, _ picture.Source) error {
		return Peek(ctx, pair.Input, options, func(input *picture.Format, _ picture.Source) error {
			if input.Name != output.Name {
				return nil
			}
			return picture.Usage(fmt.Errorf("%s exists and is %s like the input: give --force to replace it, or -o DIR to convert both",
				pair.Output, output.Name))
		})
	})
}

// Peek calls visit if path is a regular file of a known format, and does nothing otherwise.
func Peek(ctx context.Context, path string, options picture.ReadOptions, visit func(*picture.Format, picture.Source) error) error {
	if Existing(path) != nil {
		if file, err := files.Open(ctx, path); err == nil {
			defer file.Close()
			if format, err := codec.Identify(file, path, options); err == nil {
				return visit(format, file)
			}
		}
	}
	return nil
}

// CheckClashes refuses two inputs that have one output, also on a disk that ignores letter case.
func (g *Guard) CheckClashes(pairs []names.Pair) error {
	return names.CheckClashes(pairs, g.aliases.Same)
}

// IsForeign reports whether a file is in a format that imgconv marks, and is not seen to have the mark.
func IsForeign(ctx context.Context, path string) bool {
	format, _ := foreignFormat(ctx, path) // one that cannot be read counts as foreign
	return format != nil
}
