package files

import (
	"errors"
	"os"
)

// Windows neither removes nor renames an open file, so being open is the lock.
func lock(*os.File) error { return nil }

func removeAbandoned(name string) error {
	if os.Remove(name) != nil {
		return errBusy
	}
	return nil
}

func closeAnd(file *os.File, rename func() error) error {
	if err := file.Close(); err != nil {
		return err
	}
	return rename()
}

func remove(file *os.File) error { return errors.Join(file.Close(), os.Remove(file.Name())) }

// NTFS journals a rename by itself.
var renameDurably = os.Rename
