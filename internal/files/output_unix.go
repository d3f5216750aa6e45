//go:build unix

package files

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// lock marks a temporary file as in use, for as long as it is open. A file
// system without locks goes without this guard.
func lock(file *os.File) error {
	if errors.Is(unix.Flock(int(file.Fd()), unix.LOCK_EX|unix.LOCK_NB), unix.EWOULDBLOCK) || !hasItsName(file) {
		return errBusy
	}
	return nil
}

func hasItsName(file *os.File) bool {
	opened, err := file.Stat()
	if err != nil {
		return false
	}
	named, err := os.Lstat(file.Name())
	return err == nil && os.SameFile(opened, named)
}

// removeAbandoned removes a temporary file, unless a live process holds it.
func removeAbandoned(name string) error {
	file, err := os.OpenFile(name, os.O_WRONLY|unix.O_NOFOLLOW|unix.O_NONBLOCK, 0)
	if errors.Is(err, fs.ErrPermission) { // it took the mode of a read-only output
		file, err = os.Open(name)
	}
	if err != nil {
		return err
	}
	defer file.Close()
	if err := lock(file); err != nil {
		return err
	}
	return os.Remove(name)
}

// closeAnd closes the file, which is when a network file system reports a failed
// write, and then renames it. A second descriptor keeps the lock meanwhile.
func closeAnd(file *os.File, rename func() error) error {
	held, err := unix.FcntlInt(file.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer unix.Close(held)
	if err := file.Close(); err != nil {
		return err
	}
	return rename()
}

// remove unlinks the file while it is still locked.
func remove(file *os.File) error { return errors.Join(os.Remove(file.Name()), file.Close()) }

func renameDurably(from, to string) error {
	if err := os.Rename(from, to); err != nil {
		return err
	}
	folder, err := os.Open(filepath.Dir(to))
	if err != nil {
		return err
	}
	defer folder.Close()
	return folder.Sync()
}
