package names

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/imgconv/imgconv/internal/fifo"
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
	// SinceFirst is a frame's number less that of the first, and RenumberedBy what its output adds to it.
	SinceFirst, RenumberedBy int
	// Err is set if the listing has shown that the input cannot be read.
	Err error

	rank Rank // set only for a file that was found in a folder
}

// PagePattern returns the output's name as a pattern for page numbers, if it has a
// placeholder.
func (p Pair) PagePattern() (Pattern, bool) { return parseOutputPattern(p.Output, p.Input) }

// A Request holds the inputs and outputs as the user named them.
type Request struct {
	Inputs         []string
	Output, Folder string
	Recursive      bool
	Frames         []int
	Renumber       *int // the number of the output of a sequence's first frame
	// Extension ends the outputs that are named after their inputs. It may have
	// a place for page numbers.
	Extension string
	// Rank says when a file of that name, found in a folder, is an input.
	Rank func(name string) Rank
	// IsForeign reports whether a file is known not to be imgconv's.
	IsForeign func(path string) bool
	// Note receives a message for the user whenever files are left out.
	Note func(text string)
}

// A lister reads each folder once, however many patterns look in it.
type lister struct {
	Request
	sortedNames map[string][]string
}

// Pairs expands folders and sequences, and returns each input with its output. The order
// depends only on the names, so every shard of a run sees the same list.
func (r Request) Pairs() ([]Pair, error) {
	pairs, err := r.WithRepeats()
	return withoutRepeats(pairs), err
}

// WithRepeats is like [Request.Pairs], but lists an input as often as it is named.
func (r Request) WithRepeats() ([]Pair, error) {
	var pairs []Pair
	l := &lister{r, map[string][]string{}}
	for _, input := range r.Inputs {
		more, err := l.expand(input)
		if err != nil {
			return nil, err
		}
		pairs = append(pairs, more...)
	}
	if r.Frames != nil && !slices.ContainsFunc(pairs, func(p Pair) bool { return p.Frame }) {
		return nil, picture.Usage(errors.New("--frames needs an input with #### or %04d in its name"))
	}
	if r.Renumber != nil && slices.ContainsFunc(pairs, r.cannotRenumber) {
		return nil, picture.Usage(errors.New("--renumber needs frames that exist, and #### or %04d in the names of the inputs and the output"))
	}
	return r.withoutEarlierOutputs(pairs), nil
}

func (r Request) cannotRenumber(p Pair) bool { return !p.Frame || p.Output == r.Output }

// withoutRepeats drops each pair that has the same input and output as an earlier one.
func withoutRepeats(pairs []Pair) []Pair {
	inputOf := map[string]string{}
	return slices.DeleteFunc(pairs, func(p Pair) bool {
		output := filepath.Clean(p.Output)
		first, seen := inputOf[output]
		if !seen {
			inputOf[output] = p.Input
		}
		return seen && (first == p.Input || sameFile(first, p.Input))
	})
}

func (l *lister) expand(input string) ([]Pair, error) {
	info, _ := os.Stat(input) // An error is reported later, when the input is opened.
	if pattern, ok := ParsePattern(input); ok && info == nil {
		if pairs := l.sequence(input, pattern); pairs != nil { // A pattern with no frames is treated as one missing file.
			return pairs, nil
		}
	}
	if input == files.Standard || info == nil || !info.IsDir() {
		pair := Pair{Input: input, Output: l.outputOf(input, filepath.Base(input))}
		if len(l.Inputs) > 1 && fifo.IsNamed(input) { // If nothing writes to it, the run would never end.
			pair.Err = fifo.ErrNotAFile
		}
		return []Pair{pair}, nil
	}
	return l.folder(input)
}

// outputOf returns the path of an input's output. within is the input's path relative to
// the folder that the user named, and is kept below an output folder.
func (r Request) outputOf(input, within string) string {
	switch {
	case r.Output != "":
		return r.Output
	case r.Folder != "":
		input = filepath.Join(r.Folder, within)
	case input == files.Standard:
		return input
	}
	return stemOf(input) + r.Extension
}

func stemOf(path string) string { return strings.TrimSuffix(path, filepath.Ext(path)) }

func (l *lister) sequence(name string, inputs Pattern) (pairs []Pair) {
	frames := l.Frames
	if frames == nil {
		frames = l.withGaps(name, l.framesOf(inputs))
	}
	for _, frame := range frames {
		input := inputs.Name(frame)
		pair := Pair{Input: input, Frame: true, Sequence: name, SinceFirst: frame - frames[0]}
		if l.Renumber != nil {
			pair.RenumberedBy = *l.Renumber - frames[0]
		}
		renamed := inputs.Name(frame + pair.RenumberedBy)
		pair.Output = l.outputOf(renamed, filepath.Base(renamed))
		if outputs, numbered := parseOutputPattern(l.Output, input); numbered {
			pair.Output = outputs.Name(frame + pair.RenumberedBy)
		}
		if l.Frames == nil && files.IsDevice(input) {
			pair.Err = fifo.ErrNotAFile
		}
		pairs = append(pairs, pair)
	}
	return pairs
}
