package convert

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
	"github.com/imgconv/imgconv/internal/picture"
)

// A guard knows which outputs would destroy something.
type guard struct {
	// inputs are sorted into groups that are cheap to tell apart.
	inputs  map[files.Stamp][]guardedInput
	aliases files.Aliases
	options Options
}

type guardedInput struct {
	path string
	info fs.FileInfo
}

func newGuard(pairs []names.Pair, options Options) *guard {
	g := &guard{inputs: map[files.Stamp][]guardedInput{}, options: options}
	for _, pair := range pairs {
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

// existing returns nil unless path names a regular file.
func existing(path string) fs.FileInfo {
	if info, err := os.Stat(path); err == nil && path != files.Standard && info.Mode().IsRegular() {
		return info
	}
	return nil
}

// check refuses to replace an input, a write-protected file, or a TIFF that may be
// another program's master.
func (g *guard) check(ctx context.Context, output string) error {
	info := existing(output)
	switch {
	case info == nil:
		return nil
	case g.isInput(output, info):
		return picture.Usage(fmt.Errorf("%s is an input, and is never replaced: name another output", output))
	case g.options.Force:
		return nil
	}
	switch format, err := foreignFormat(ctx, output); {
	case format == nil || format.Name != "tiff":
	case err != nil:
		return picture.Usage(fmt.Errorf("%s cannot be read to tell whether imgconv wrote it (%w): give --force to replace it", output, err))
	default:
		return picture.Usage(fmt.Errorf("%s is a %s that imgconv did not write: give --force to replace it", output, format.Name))
	}
	if g.options.SkipExisting { // it may not need replacing
		return nil
	}
	return checkUnprotected(output)
}

func (g *guard) isInput(output string, info fs.FileInfo) bool {
	var resolver names.Resolver
	return slices.ContainsFunc(g.inputs[files.StampOf(info)], func(input guardedInput) bool {
		return os.SameFile(input.info, info) || g.aliases.Same(resolver.Resolve(output), resolver.Resolve(input.path))
	})
}

func checkUnprotected(output string) error {
	if info := existing(output); info != nil && info.Mode()&0o200 == 0 {
		return picture.Usage(fmt.Errorf("%s is write-protected: give --force to replace it", output))
	}
	return nil
}

// createFile starts an output, unless the file that it would replace is write-protected.
func (s *settings) createFile(path string) (*files.Output, error) {
	if err := checkUnprotected(path); err != nil && !s.Force {
		return nil, err
	}
	return files.Create(path, s.Sync)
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

// checkNotAGlob refuses what `to-half *.raw` looks like when it matches two files.
func (g *guard) checkNotAGlob(ctx context.Context, pair names.Pair, options picture.ReadOptions) error {
	if g.options.Force {
		return nil
	}
	var outputOptions picture.ReadOptions
	if filepath.Ext(pair.Output) == filepath.Ext(pair.Input) { // nothing else tells raw samples named *.dat
		outputOptions = options
	}
	return peek(ctx, pair.Output, outputOptions, func(output *picture.Format, _ picture.Source) error {
		return peek(ctx, pair.Input, options, func(input *picture.Format, _ picture.Source) error {
			if input.Name != output.Name {
				return nil
			}
			return picture.Usage(fmt.Errorf("%s exists and is %s like the input: give --force to replace it, or -o DIR to convert both",
				pair.Output, output.Name))
		})
	})
}

// peek shows a regular file of a known format to look, and passes over any other.
func peek(ctx context.Context, path string, options picture.ReadOptions, look func(*picture.Format, picture.Source) error) error {
	if existing(path) != nil {
		if file, err := files.Open(ctx, path); err == nil {
			defer file.Close()
			if format, err := codec.Identify(file, path, options); err == nil {
				return look(format, file)
			}
		}
	}
	return nil
}

// checkUnchanged fails if the file has been written to since it was opened.
func (s *source) checkUnchanged() error {
	if input, ok := s.input.(*files.Input); ok {
		return input.CheckUnchanged()
	}
	return nil
}

// checkUnchanged fails if either file has been written to since it was opened.
func (v *viewing) checkUnchanged() error {
	for i, s := range v.sources {
		if err := s.checkUnchanged(); err != nil {
			return about(v.paths[i], err)
		}
	}
	return nil
}
