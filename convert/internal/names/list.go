package names

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/imgconv/imgconv/internal/files"
	"github.com/imgconv/imgconv/internal/picture"
)

// A Pair is an input and its output.
type Pair struct {
	Input, Output string
	// Frame is set if the input is one of a sequence, and so may be missing.
	Frame bool
	// Sequence is the pattern that names a frame's input, as the user gave it.
	Sequence string

	found bool // in a folder, rather than named
}

// A Request is the names that a user gave.
type Request struct {
	Inputs         []string
	Output, Folder string
	Recursive      bool
	Frames         []int
	// Extension ends the outputs that are named after their inputs. It may have
	// a place for page numbers.
	Extension string
	// Takes reports whether a file that is found in a folder is an input.
	Takes func(name string) bool
}

// Pairs lists the work, in an order that depends on the names alone.
func (r Request) Pairs() ([]Pair, error) {
	var pairs []Pair
	for _, input := range r.Inputs {
		more, err := r.expand(input)
		if err != nil {
			return nil, err
		}
		pairs = append(pairs, more...)
	}
	if r.Frames != nil && !slices.ContainsFunc(pairs, func(p Pair) bool { return p.Frame }) {
		return nil, picture.Usage(errors.New("--frames needs an input with #### or %04d in its name"))
	}
	return r.withoutEarlierOutputs(pairs), nil
}

func (r Request) expand(input string) ([]Pair, error) {
	info, _ := os.Stat(input) // the fault is reported when the input's turn comes
	if pattern, ok := ParsePattern(input); ok && info == nil {
		if pairs := r.sequence(input, pattern); pairs != nil { // otherwise it fails alone, as any absent file does
			return pairs, nil
		}
	}
	if input == files.Standard || info == nil || !info.IsDir() {
		return []Pair{{Input: input, Output: r.outputOf(input, filepath.Base(input))}}, nil
	}
	pairs, err := r.walk(input, "")
	if err == nil && pairs == nil {
		err = fmt.Errorf("%s: the folder holds no picture that this command reads (-r looks in those below it)", input)
	}
	return pairs, err
}

// outputOf names an output, given the input's name within what was asked for.
func (r Request) outputOf(input, within string) string {
	switch {
	case r.Output != "":
		return r.Output
	case r.Folder != "":
		input = filepath.Join(r.Folder, within)
	case input == files.Standard:
		return input
	}
	return strings.TrimSuffix(input, filepath.Ext(input)) + r.Extension
}

func (r Request) sequence(name string, inputs Pattern) (pairs []Pair) {
	frames := r.Frames
	if frames == nil {
		frames = inputs.frames()
	}
	outputs, numbered := ParsePattern(r.Output)
	for _, frame := range frames {
		input := inputs.Name(frame)
		pair := Pair{Input: input, Output: r.outputOf(input, filepath.Base(input)), Frame: true, Sequence: name}
		if numbered {
			pair.Output = outputs.Name(frame)
		}
		pairs = append(pairs, pair)
	}
	return pairs
}

// walk leaves out hidden files, linked folders, and the folder of the outputs.
func (r Request) walk(root, below string) (pairs []Pair, err error) {
	entries, err := os.ReadDir(filepath.Join(root, below))
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		within := filepath.Join(below, entry.Name())
		switch path := filepath.Join(root, within); {
		case strings.HasPrefix(entry.Name(), "."):
		case !entry.IsDir() && r.Takes(entry.Name()):
			pairs = append(pairs, Pair{Input: path, Output: r.outputOf(path, within), found: true})
		case entry.IsDir() && r.Recursive && !sameFile(path, r.Folder):
			more, err := r.walk(root, within)
			if err != nil {
				return nil, err
			}
			pairs = append(pairs, more...)
		}
	}
	return pairs, nil
}

func sameFile(a, b string) bool {
	first, _ := os.Stat(a)
	second, _ := os.Stat(b)
	return os.SameFile(first, second) // false if either is nil
}

// withoutEarlierOutputs drops what an earlier run left beside its inputs, so that
// the list is the same when it is resumed or shared.
func (r Request) withoutEarlierOutputs(pairs []Pair) []Pair {
	outputs := map[string]bool{}
	for _, p := range pairs {
		if filepath.Clean(p.Output) != p.Input {
			outputs[filepath.Clean(p.Output)] = true
		}
	}
	return slices.DeleteFunc(pairs, func(p Pair) bool { return p.found && (outputs[p.Input] || outputs[r.pagesOf(p.Input)]) })
}

// pagesOf returns the output that path would be a numbered page of, or "".
func (r Request) pagesOf(path string) string {
	pages, numbered := ParsePattern(r.Extension)
	stem := strings.TrimSuffix(path, pages.suffix)
	stem = strings.TrimSuffix(stem, filepath.Ext(stem))
	if _, ok := pages.number(path[len(stem):]); !numbered || !ok {
		return ""
	}
	return stem + r.Extension
}
