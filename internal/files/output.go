package files

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/term"
)

// An Output collects bytes out of sight until it is committed.
type Output struct {
	name    string
	file    *os.File
	deliver func(ctx context.Context) error
	discard func() error
}

// Create prepares to write path, making its folders. With sync, the data is on
// the disk before it has its name.
func Create(path string, sync bool) (*Output, error) {
	if path == Standard && term.IsTerminal(int(os.Stdout.Fd())) {
		return nil, errors.New("standard output is a terminal: name an output, or redirect it")
	} else if path == Standard {
		return ToStream("standard output", os.Stdout)
	}
	older, err := os.Stat(path)
	switch {
	case err != nil:
		older = nil
	case older.IsDir():
		return nil, fmt.Errorf("cannot write %s: it is a folder", path)
	case !older.Mode().IsRegular():
		return toDevice(path)
	}
	output, err := toFile(path, older, sync)
	if err != nil {
		return nil, fmt.Errorf("cannot write %s: %w", path, cause(err))
	}
	return output, nil
}

// toFile writes beside the file that path names, or links to, and renames.
func toFile(path string, older fs.FileInfo, sync bool) (*Output, error) {
	target := path
	if older != nil {
		var err error
		if target, err = filepath.EvalSymlinks(path); err != nil {
			return nil, err
		}
	}
	if err := os.MkdirAll(filepath.Dir(target), 0o777); err != nil {
		return nil, err
	}
	temporary := temporaryName(target)
	file, err := claim(temporary)
	if err != nil {
		return nil, err
	}
	if older != nil {
		_ = file.Chmod(older.Mode().Perm()) // some file systems have no modes
	}
	return &Output{
		name: path, file: file,
		deliver: func(context.Context) error {
			if !sync {
				return closeAnd(file, func() error { return os.Rename(temporary, target) })
			}
			if err := file.Sync(); err != nil {
				return err
			}
			return closeAnd(file, func() error { return renameDurably(temporary, target) })
		},
		discard: func() error { return remove(file) },
	}, nil
}

// temporaryName is the same in every run, so that the next one finds what a
// killed one left. It is short and matches no picture's pattern.
func temporaryName(path string) string {
	sum := sha256.Sum256([]byte(filepath.Base(path)))
	return filepath.Join(filepath.Dir(path), fmt.Sprintf(".imgconv-%x.tmp", sum[:10]))
}

var errBusy = errors.New("another process is writing it")

// claim creates and locks a temporary file, in place of an abandoned one.
func claim(name string) (*os.File, error) {
	create := func() (*os.File, error) { return os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666) }
	file, err := create()
	if errors.Is(err, fs.ErrExist) {
		if err := removeAbandoned(name); err != nil && !errors.Is(err, fs.ErrNotExist) { // its owner may just have finished
			return nil, err
		}
		file, err = create()
	}
	if errors.Is(err, fs.ErrExist) {
		return nil, errBusy
	}
	if err != nil {
		return nil, err
	}
	if err := lock(file); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}

// ToStream spools what is written, and copies it to w on commit.
func ToStream(name string, w io.Writer) (*Output, error) {
	return spooled(name, func(spool io.Reader) (int64, error) { return io.Copy(w, spool) })
}

func toDevice(path string) (*Output, error) {
	return spooled(path, func(spool io.Reader) (int64, error) {
		device, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return 0, err
		}
		n, err := io.Copy(device, spool)
		return n, errors.Join(cause(err), device.Close())
	})
}

func spooled(name string, send func(spool io.Reader) (int64, error)) (*Output, error) {
	spool, err := NewScratch()
	if err != nil {
		return nil, err
	}
	return &Output{name: name, file: spool.File, discard: spool.Close, deliver: func(ctx context.Context) error {
		if _, err := interruptibly(ctx, func() (int64, error) { return send(spool.File) }); err != nil {
			return err
		}
		return spool.Close()
	}}, nil
}

// WriteAt implements [io.WriterAt].
func (o *Output) WriteAt(b []byte, offset int64) (int, error) {
	n, err := o.file.WriteAt(b, offset)
	return n, o.explain(err)
}

// Commit delivers what was written, and returns its size.
func (o *Output) Commit(ctx context.Context) (int64, error) {
	info, err := o.file.Stat()
	if err == nil {
		err = o.deliver(ctx)
	}
	if err != nil {
		return 0, o.explain(err)
	}
	o.discard = nil
	return info.Size(), nil
}

// Discard removes every trace of an output, unless it was committed or is nil.
func (o *Output) Discard() {
	if o != nil && o.discard != nil {
		_ = o.discard() // the error that led here is the one to report
		o.discard = nil
	}
}

func (o *Output) explain(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot write %s: %w", o.name, cause(err))
}

// IsDevice reports whether path names a device or a pipe, which is written to
// rather than replaced.
func IsDevice(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.Mode().IsRegular() && !info.IsDir()
}
