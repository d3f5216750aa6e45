//go:build unix && !nogpu

package dynlib

import (
	"github.com/ebitengine/purego"
	"golang.org/x/sys/unix"
)

func open(name string) (uintptr, error) {
	return purego.Dlopen(name, purego.RTLD_NOW|purego.RTLD_LOCAL)
}

func lookUp(library uintptr, symbol string) (uintptr, error) {
	return purego.Dlsym(library, symbol)
}

// StringAt copies a C string that a library owns.
func StringAt(text *byte) string { return unix.BytePtrToString(text) }
