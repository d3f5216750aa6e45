package names

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/imgconv/imgconv/internal/fifo"
	"github.com/imgconv/imgconv/internal/files"
)

// A Rank says when a file that is found in a folder is an input.
type Rank int

// The ranks.
const (
	NoPicture  Rank = iota // The file is not a picture, and is ignored silently.
	PassedOver             // The file is a picture but not an input, and a note says so.
	Fallback               // The file is an input only if the folder holds no Taken file.
	Taken                  // The file is always an input.
)

// folder lists the inputs in a folder, and notes the pictures that it passes over.
func (l *lister) folder(root string) ([]Pair, error) {
	found := l.walk(root, "", nil)
	candidates := l.withoutEarlierOutputs(atLeast(Fallback, found))
	least := Fallback
	if slices.ContainsFunc(candidates, func(p Pair) bool { return p.rank == Taken && p.Err == nil }) {
		least = Taken
	}
	pairs := atLeast(least, found)
	outputs, passed := outputsOf(pairs), map[string]int{}
	for _, p := range found {
		if p.rank < least && !l.isAmong(outputs, p.Input) {
			passed[strings.ToLower(strings.TrimPrefix(filepath.Ext(p.Input), "."))]++
		}
	}
	if len(passed) > 0 {
		l.Note(root + ": " + describePassed(passed))
	}
	if len(pairs) == 0 {
		return nil, fmt.Errorf("%s: the folder holds no picture that this command reads (-r looks in those below it)", root)
	}
	return pairs, nil
}

func atLeast(rank Rank, pairs []Pair) []Pair {
	return slices.DeleteFunc(slices.Clone(pairs), func(p Pair) bool { return p.rank < rank })
}

// describePassed returns the note about the pictures that were passed over, given their
// count for each extension.
func describePassed(counts map[string]int) string {
	var kinds []string
	total, noun, extensions := 0, "picture files", slices.Sorted(maps.Keys(counts))
	for _, extension := range extensions {
		total, kinds = total+counts[extension], append(kinds, fmt.Sprintf("%d .%s", counts[extension], extension))
	}
	if total == 1 {
		noun = "picture file"
	}
	return fmt.Sprintf("passed over %d %s: %s (--include %s takes them as inputs)", total, noun, strings.Join(kinds, ", "), strings.Join(extensions, ","))
}

// walk appends the pictures in the folder root/below to found, and those in its
// subfolders if the request is recursive. It leaves out hidden files, linked folders and
// the output folder.
func (l *lister) walk(root, below string, found []Pair) []Pair {
	folder := filepath.Join(root, below)
	entries, err := os.ReadDir(folder)
	if err != nil {
		return append(found, Pair{Input: folder, Err: fmt.Errorf("cannot read the folder: %w", errors.Unwrap(err)), rank: Taken})
	}
	for _, entry := range entries {
		within := filepath.Join(below, entry.Name())
		switch path, rank := filepath.Join(root, within), l.Rank(entry.Name()); {
		case strings.HasPrefix(entry.Name(), "."):
		case entry.IsDir():
			if l.Recursive && !sameFile(path, l.Folder) {
				found = l.walk(root, within, found)
			}
		case rank != NoPicture:
			pair := Pair{Input: path, Output: l.outputOf(path, within), rank: rank}
			if !entry.Type().IsRegular() && files.IsDevice(path) { // Reading a pipe could block for ever.
				pair.Err = fifo.ErrNotAFile
			}
			found = append(found, pair)
		}
	}
	return found
}

func sameFile(a, b string) bool {
	first, _ := os.Stat(a)
	second, _ := os.Stat(b)
	return os.SameFile(first, second) // This is false if either file is missing.
}

// withoutEarlierOutputs drops the files that an earlier run wrote beside its inputs, so
// that a resumed or sharded run gets the same list. A file of such a name that another
// program wrote stays an input.
func (r Request) withoutEarlierOutputs(pairs []Pair) []Pair {
	outputs := outputsOf(pairs)
	return slices.DeleteFunc(pairs, func(p Pair) bool {
		return p.rank != NoPicture && p.Err == nil && r.isAmong(outputs, p.Input) && !r.IsForeign(p.Input)
	})
}

func outputsOf(pairs []Pair) map[string]bool {
	outputs := map[string]bool{}
	for _, p := range pairs {
		if p.Err == nil && filepath.Clean(p.Output) != p.Input {
			outputs[filepath.Clean(p.Output)] = true
		}
	}
	return outputs
}

// isAmong reports whether path is one of the outputs, or a numbered page of one.
func (r Request) isAmong(outputs map[string]bool, path string) bool {
	if outputs[path] {
		return true
	}
	pages, numbered := ParsePattern(r.Extension)
	stem := stemOf(strings.TrimSuffix(path, pages.suffix))
	_, ok := pages.number(path[len(stem):])
	return numbered && ok && outputs[stem+r.Extension]
}
