//go:build nogpu

package dynlib

import "errors"

// Load fails, since loading a library is what makes a Go program depend on the system's C library.
func Load([]string, Symbols) error {
	return errors.New("this static build has no GPU support: use the ordinary build")
}

// StringAt has no library's text to copy.
func StringAt(*byte) string { return "" }
