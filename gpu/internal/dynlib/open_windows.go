package dynlib

import (
	"fmt"

	"golang.org/x/sys/windows"
)

// open searches only where drivers are installed, never the folder of pictures
// that the program runs in.
func open(name string) (uintptr, error) {
	library, err := windows.LoadLibraryEx(name, 0, windows.LOAD_LIBRARY_SEARCH_SYSTEM32)
	if err != nil {
		return 0, fmt.Errorf("%s: %w", name, err)
	}
	return uintptr(library), nil
}

func lookUp(library uintptr, symbol string) (uintptr, error) {
	return windows.GetProcAddress(windows.Handle(library), symbol)
}

// StringAt copies a C string that a library owns.
func StringAt(text *byte) string { return windows.BytePtrToString(text) }
