// Package names turns what users type into lists of files and numbers.
package names

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
)

// A Pattern is a file name with a place for a number: plate.####.tif or
// plate.%04d.tif.
type Pattern struct {
	prefix, suffix string
	digits         int
}

var placeholder = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`#+|%(0\d)?d`) })

// ParsePattern finds the last placeholder in a path's final element.
func ParsePattern(path string) (p Pattern, ok bool) {
	folder, name := filepath.Split(path)
	if !strings.ContainsAny(name, "#%") {
		return p, false
	}
	places := placeholder().FindAllStringIndex(name, -1)
	if places == nil {
		return p, false
	}
	start, end := places[len(places)-1][0], places[len(places)-1][1]
	p = Pattern{folder + name[:start], name[end:], end - start}
	if name[start] == '%' {
		p.digits, _ = strconv.Atoi(name[start+1 : end-1]) // a bare %d pads nothing
	}
	return p, true
}

// Name returns the name of that number.
func (p Pattern) Name(number int) string {
	return fmt.Sprintf("%s%0*d%s", p.prefix, p.digits, number, p.suffix)
}

// number undoes Name.
func (p Pattern) number(name string) (n int, ok bool) {
	n, err := strconv.Atoi(strings.TrimSuffix(strings.TrimPrefix(name, p.prefix), p.suffix))
	return n, err == nil && p.Name(n) == name
}

// ParseSpan reads N, or A-B with A at most B. Either may be negative.
func ParseSpan(text string) (first, last int, ok bool) {
	text = strings.TrimSpace(text)
	from, to := text, text
	if dash := strings.Index(text[min(1, len(text)):], "-"); dash >= 0 {
		from, to = text[:dash+1], text[dash+2:]
	}
	first, firstErr := strconv.Atoi(strings.TrimSpace(from))
	last, lastErr := strconv.Atoi(strings.TrimSpace(to))
	return first, last, firstErr == nil && lastErr == nil && first <= last
}
