package files

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
)

// A Stamp changes when a file is written to.
type Stamp struct{ size, modified int64 }

// StampOf returns a file's stamp.
func StampOf(info fs.FileInfo) Stamp { return Stamp{info.Size(), info.ModTime().UnixNano()} }

// Target follows path for as long as it is a link, even to a file that is not there yet.
func Target(path string) string {
	const mostLinks = 64
	for range mostLinks {
		next, err := os.Readlink(path)
		if err != nil {
			break
		}
		if !filepath.IsAbs(next) {
			folder, _ := filepath.Split(path)
			next = folder + next // Join would cancel a linked folder against ".."
		}
		path = next
	}
	return path
}

// FoldCase spells alike the names that differ only in letter case.
func FoldCase(name string) string { return strings.ToLower(strings.ToUpper(name)) }

// Aliases finds the paths that name one file where [os.SameFile] cannot: the file
// is not there yet, or the disk numbers it anew for each spelling or mount. The
// zero Aliases is ready, and safe for concurrent use.
type Aliases struct {
	mutex sync.Mutex
	known map[probe]bool
	lstat func(string) (fs.FileInfo, error) // takes the place of os.Lstat
}

// A probe asks whether a file made in one folder shows in another, in capitals if recased.
type probe struct {
	made, sought string
	recased      bool
}

// Same reports whether writing output would replace other. It may make an empty
// file beside output for a moment.
func (a *Aliases) Same(output, other string) bool {
	p := probe{made: output, sought: other}
	for {
		name, otherName := filepath.Base(p.made), filepath.Base(p.sought)
		if FoldCase(name) != FoldCase(otherName) {
			return false
		}
		below := p.made
		p = probe{filepath.Dir(p.made), filepath.Dir(p.sought), p.recased || name != otherName}
		if p.made == p.sought && !p.recased {
			return true
		}
		if _, err := os.Stat(p.made); err == nil || p.made == below { // a new folder will be like the one that holds it
			return a.answer(p)
		}
	}
}

func (a *Aliases) answer(p probe) bool {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if a.known == nil {
		a.known = map[probe]bool{}
	}
	if _, asked := a.known[p]; !asked {
		a.known[p] = a.shows(p)
	}
	return a.known[p]
}

func (a *Aliases) shows(p probe) bool {
	name, lstat := uniqueName(), a.lstat
	if lstat == nil {
		lstat = os.Lstat
	}
	made := filepath.Join(p.made, name)
	defer func() { _ = os.Remove(made) }() // it is hidden and empty
	if os.WriteFile(made, nil, 0o666) != nil {
		return false // and no output can be made there either
	}
	if p.recased {
		name = strings.ToUpper(name)
	}
	_, err := lstat(filepath.Join(p.sought, name))
	return err == nil
}
