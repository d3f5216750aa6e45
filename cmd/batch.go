package cmd

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/term"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/imgconv/imgconv/codec"
	"github.com/imgconv/imgconv/convert"
	"github.com/imgconv/imgconv/internal/files"
)

// nameFiles decides which arguments are inputs.
func (a *app) nameFiles(args []string) error {
	b, given := &a.batch, len(args)
	if args = expandArguments(args); given == 1 && len(args) > 1 { // unlike a shell's, these are known to be inputs
		b.Inputs = args
		return checkFolder(b.Folder)
	}
	switch {
	case slices.Contains(args, ""): // a script's unset variable
		return errors.New("a file's name is empty")
	case b.Stack && len(args) > 0:
		b.Inputs, b.Output = args[:len(args)-1], args[len(args)-1]
		if b.Output == "/dev/stdout" {
			b.Output = files.Standard
		}
	case a.flags.FilesFrom != "" || b.Folder != "" && len(args) > 0:
		b.Inputs = args
	case len(args) == 0 && (b.Folder != "" || term.IsTerminal(int(os.Stdin.Fd()))):
		return errors.New("name an input")
	case len(args) == 0:
		b.Inputs = []string{files.Standard}
	case len(args) == 1:
		b.Inputs = args
	case len(args) > 2:
		return fmt.Errorf("%d names are more than IN OUT: give -o DIR to convert them all", len(args))
	case isFolder(args[0]) || isFolder(args[1]):
		b.Inputs, b.Folder = args[:1], args[1]
	case args[1] == "/dev/stdout": // which may lead to a file that is not ours to replace
		b.Inputs, b.Output = args[:1], files.Standard
	default:
		b.Inputs, b.Output = args[:1], args[1]
	}
	return checkFolder(b.Folder)
}

// checkFolder refuses to make a folder of what other tools would take for a file's name.
func checkFolder(path string) error {
	extension := filepath.Ext(path)
	if path == files.Standard || extension != "" && codec.Lookup(extension) != nil && !isFolder(path) {
		return fmt.Errorf("the outputs go to a folder, and %q looks like a file: give IN OUT for one file, or end the folder's name with /", path)
	}
	return nil
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return path != files.Standard && err == nil && info.IsDir() || path != "" && os.IsPathSeparator(path[len(path)-1])
}

// readList returns the names in a file: one a line, or ended by NULs.
func readList(ctx context.Context, path string) (names []string, err error) {
	file, err := files.Open(ctx, path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	text, err := io.ReadAll(transform.NewReader(file, unicode.BOMOverride(transform.Nop)))
	if isUTF16(text) {
		return nil, errors.New("the list is in UTF-16 with no byte order mark: save it as UTF-8")
	}
	ends := "\r\n"
	if strings.ContainsRune(string(text), 0) {
		ends = "\x00"
	}
	for name := range strings.FieldsFuncSeq(string(text), func(r rune) bool { return strings.ContainsRune(ends, r) }) {
		if _, err := os.Lstat(name); err != nil { // then its padding and quotes are the editor's
			name = strings.Trim(strings.TrimSpace(name), `"`)
		}
		if name != "" {
			names = append(names, name)
		}
	}
	return names, err
}

// isUTF16 tells such text from names that end in NULs. Read as those, the letters
// of an extension are a run of one-byte names that no file has.
func isUTF16(text []byte) bool {
	run := 0
	for piece := range bytes.SplitSeq(text, []byte{0}) {
		if len(piece) != 1 {
			run = 0
			continue
		}
		if _, err := os.Lstat(string(piece)); err != nil {
			run++
		}
		if run == 2 {
			return len(text)%2 == 0
		}
	}
	return false
}

// runBatch converts the files, and sums up if there were several.
func (a *app) runBatch(ctx context.Context, c *convert.Converter) error {
	if a.flags.FilesFrom != "" {
		listed, err := readList(ctx, a.flags.FilesFrom)
		if err != nil {
			return fmt.Errorf("--files-from %s: %w", a.flags.FilesFrom, err)
		}
		a.batch.Inputs = append(a.batch.Inputs, listed...)
	}
	if !a.flags.Quiet {
		a.batch.Note = func(text string) { a.say("note", text) }
	}
	listed := 0
	a.batch.Listed = func(results int) { listed = results }
	start, count, tally := time.Now(), 0, map[convert.Status]int{}
	err := c.Batch(ctx, a.batch, a.options, func(result convert.Result) {
		count++
		tally[result.Status]++
		a.report(result)
	})
	if count > tally[convert.Failed]+tally[convert.Missing] {
		a.status = min(a.status, exitFailed) // the command was right for the others
	}
	unreached := max(listed-count, 0)
	if (count+unreached > 1 || len(a.batch.Inputs) == 0) && (!a.flags.Quiet || a.status != 0 || unreached > 0) {
		a.say("", summary(count, unreached, tally, time.Since(start)))
	}
	return err
}

func summary(count, unreached int, tally map[convert.Status]int, elapsed time.Duration) string {
	text := fmt.Sprintf("%d files in %v", count, elapsed.Round(time.Millisecond))
	for _, status := range []convert.Status{convert.Converted, convert.Planned, convert.Skipped, convert.Failed, convert.Missing} {
		if tally[status] > 0 {
			text += fmt.Sprintf(", %d %s", tally[status], status)
		}
	}
	if unreached > 0 {
		text += fmt.Sprintf("; interrupted, with %d more not reached", unreached)
	}
	return text
}
