package files

import (
	"errors"
	"io/fs"
	"os"

	"golang.org/x/sys/windows"
)

// Windows does not remove an open file, so being open is the lock.
func lock(*os.File) error { return nil }

func openClaim(path string) (*os.File, error) { return os.Open(path) }

func removeAbandoned(file *os.File) error {
	if errors.Is(errors.Join(file.Close(), os.Remove(file.Name())), windows.ERROR_SHARING_VIOLATION) {
		return errBusy
	}
	return nil
}

// A new file takes its rights from its folder.
func inherit(*os.File, fs.FileInfo) {}

// NTFS journals a rename by itself.
func syncName(string) error { return nil }

func createScratch(path string) (*os.File, error) {
	return os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_EXCL|windows.O_FILE_FLAG_DELETE_ON_CLOSE, 0o600)
}
