package convert

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/imgconv/imgconv/codec"
	"github.com/imgconv/imgconv/convert/internal/names"
	"github.com/imgconv/imgconv/internal/files"
	"github.com/imgconv/imgconv/internal/picture"
)

// A guard knows which outputs would destroy something.
type guard struct {
	// inputs are sorted into groups that are cheap to tell apart.
	inputs map[stamp][]fs.FileInfo
	force  bool
}

type stamp struct{ size, modified int64 }

func stampOf(info fs.FileInfo) stamp { return stamp{info.Size(), info.ModTime().UnixNano()} }

func newGuard(pairs []names.Pair, force bool) *guard {
	g := &guard{inputs: map[stamp][]fs.FileInfo{}, force: force}
	for _, pair := range pairs {
		info, err := os.Stat(pair.Input)
		if pair.Input == files.Standard {
			info, err = os.Stdin.Stat()
		}
		if err == nil {
			g.inputs[stampOf(info)] = append(g.inputs[stampOf(info)], info)
		}
	}
	return g
}

// check refuses to replace an input, or a master that some other program wrote.
func (g *guard) check(ctx context.Context, output string) error {
	info, err := os.Stat(output)
	exists := err == nil && output != files.Standard && info.Mode().IsRegular()
	if !exists {
		return nil
	}
	if slices.ContainsFunc(g.inputs[stampOf(info)], func(input fs.FileInfo) bool { return os.SameFile(input, info) }) {
		return picture.Usage(fmt.Errorf("%s is an input, and is never replaced: name another output", output))
	}
	if g.force {
		return nil
	}
	return peek(ctx, output, picture.ReadOptions{}, func(format *picture.Format, file picture.Source) error {
		if format.IsOurs != nil && !format.IsOurs(file) {
			return picture.Usage(fmt.Errorf("%s is a %s that imgconv did not write: give --force to replace it", output, format.Name))
		}
		return nil
	})
}

// checkNotAGlob refuses what `to-half *.raw` looks like when it matches two files.
func (g *guard) checkNotAGlob(ctx context.Context, pair names.Pair, options picture.ReadOptions) error {
	if g.force {
		return nil
	}
	var outputOptions picture.ReadOptions
	if filepath.Ext(pair.Output) == filepath.Ext(pair.Input) { // nothing else tells raw samples named *.dat
		outputOptions = options
	}
	return peek(ctx, pair.Output, outputOptions, func(output *picture.Format, _ picture.Source) error {
		return peek(ctx, pair.Input, options, func(input *picture.Format, _ picture.Source) error {
			if input != output {
				return nil
			}
			return picture.Usage(fmt.Errorf("%s exists and is %s like the input: give --force to replace it, or -o DIR to convert both",
				pair.Output, output.Name))
		})
	})
}

// peek shows a regular file of a known format to look, and passes over any other.
func peek(ctx context.Context, path string, options picture.ReadOptions, look func(*picture.Format, picture.Source) error) error {
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && path != files.Standard {
		if file, err := files.Open(ctx, path); err == nil {
			defer file.Close()
			if format, err := codec.Identify(file, path, options); err == nil {
				return look(format, file)
			}
		}
	}
	return nil
}

// checkClashes refuses two inputs that have one output.
func checkClashes(pairs []names.Pair) error {
	inputOf, folders := map[string]string{}, map[string]string{}
	for _, pair := range pairs {
		folder, name := filepath.Split(pair.Output)
		if _, known := folders[folder]; !known {
			folders[folder] = realPath(folder)
		}
		key := filepath.Join(folders[folder], name)
		if _, err := os.Readlink(key); err == nil { // a link is written through
			key = realPath(key)
		}
		if runtime.GOOS == "windows" || runtime.GOOS == "darwin" { // whose disks ignore case by default
			key = strings.ToLower(key)
		}
		if other, taken := inputOf[key]; taken {
			return picture.Usage(fmt.Errorf("%s and %s would both be written to %s: give each an output of its own", other, pair.Input, pair.Output))
		}
		inputOf[key] = pair.Input
	}
	return nil
}

// realPath resolves as much of a name as can be.
func realPath(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	return path
}
