// Package dynlib calls into shared libraries that are found at run time.
package dynlib

import (
	"bytes"
	"cmp"
	"fmt"

	"github.com/ebitengine/purego"
)

// Symbols maps the name of a C function to a pointer to the func variable that
// will call it.
type Symbols map[string]any

// Load opens the first of the libraries that it can, and binds the symbols to it. The
// library is never unloaded.
func Load(libraries []string, symbols Symbols) error {
	var first error
	for _, name := range libraries {
		library, err := open(name)
		if err == nil {
			return bind(library, name, symbols)
		}
		first = cmp.Or(first, err)
	}
	return first
}

func bind(library uintptr, name string, symbols Symbols) error {
	for symbol, function := range symbols {
		address, err := lookUp(library, symbol)
		if err != nil {
			return fmt.Errorf("%s has no %s: %w", name, symbol, err)
		}
		purego.RegisterFunc(function, address)
	}
	return nil
}

// CString returns a copy of s that ends in a zero byte.
func CString(s string) *byte { return &append([]byte(s), 0)[0] }

// GoString returns the text in b up to its first zero byte.
func GoString(b []byte) string {
	text, _, _ := bytes.Cut(b, []byte{0})
	return string(text)
}
