//go:build !nogpu

package dynlib

import (
	"cmp"
	"fmt"

	"github.com/ebitengine/purego"
)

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
