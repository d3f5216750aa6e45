package cmd

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"golang.org/x/term"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/imgconv/imgconv/convert"
)

// nameFiles decides which arguments are inputs.
func (a *app) nameFiles(args []string) error {
	b := &a.batch
	switch {
	case a.filesFrom != "" || b.Folder != "" && len(args) > 0:
		b.Inputs = args
	case len(args) == 0 && (b.Folder != "" || term.IsTerminal(int(os.Stdin.Fd()))):
		return errors.New("name an input")
	case len(args) == 0:
		b.Inputs = []string{"-"}
	case len(args) == 1:
		b.Inputs = args
	case len(args) > 2:
		return fmt.Errorf("%d names are more than IN OUT: give -o DIR to convert them all", len(args))
	case isFolder(args[0]) || isFolder(args[1]):
		b.Inputs, b.Folder = args[:1], args[1]
	default:
		b.Inputs, b.Output = args[:1], args[1]
	}
	return nil
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return path != "-" && err == nil && info.IsDir() || path != "" && os.IsPathSeparator(path[len(path)-1])
}

// readList returns the names in a file: one a line, or ended by NULs.
func readList(path string) (names []string, err error) {
	file := os.Stdin
	if path != "-" {
		if file, err = os.Open(path); err != nil {
			return nil, err
		}
		defer file.Close()
	}
	text, err := io.ReadAll(transform.NewReader(file, unicode.BOMOverride(transform.Nop)))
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

// runBatch converts the files, and sums up if there were several.
func (a *app) runBatch(ctx context.Context, c *convert.Converter) error {
	if a.filesFrom != "" {
		listed, err := readList(a.filesFrom)
		if err != nil {
			return err
		}
		a.batch.Inputs = append(a.batch.Inputs, listed...)
	}
	start, files, tally := time.Now(), 0, map[convert.Status]int{}
	err := c.Batch(ctx, a.batch, a.options, func(result convert.Result) {
		files++
		tally[result.Status]++
		a.report(result)
	})
	if files > 1 {
		a.status = min(a.status, exitFailed) // the command was right for the others
	}
	if (files > 1 || len(a.batch.Inputs) == 0) && (!a.quiet || a.status != 0) {
		a.say("", summary(files, tally, time.Since(start)))
	}
	return err
}

func summary(files int, tally map[convert.Status]int, elapsed time.Duration) string {
	text := fmt.Sprintf("%d files in %v", files, elapsed.Round(time.Millisecond))
	for _, status := range []convert.Status{convert.Converted, convert.Planned, convert.Skipped, convert.Failed, convert.Missing} {
		if tally[status] > 0 {
			text += fmt.Sprintf(", %d %s", tally[status], status)
		}
	}
	return text
}
