package cmd

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/imgconv/imgconv/internal/files"
)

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
