package names

import (
	"fmt"
	"path/filepath"

	"github.com/imgconv/imgconv/internal/files"
	"github.com/imgconv/imgconv/internal/picture"
)

// CheckClashes refuses two inputs that have one output. It asks same about the
// outputs whose paths differ only in letter case.
func CheckClashes(pairs []Pair, same func(a, b string) bool) error {
	type write struct{ input, path string }
	var resolver Resolver
	alike := map[string][]write{}
	for _, pair := range pairs {
		path := resolver.Resolve(pair.Output)
		key := files.FoldCase(path)
		for _, other := range alike[key] {
			if other.path == path || same(path, other.path) {
				return picture.Usage(fmt.Errorf("%s and %s would both be written to %s: give each an output of its own", other.input, pair.Input, pair.Output))
			}
		}
		alike[key] = append(alike[key], write{pair.Input, path})
	}
	return nil
}

// A Resolver makes paths absolute and follows their links, once for each folder.
// The zero Resolver is ready.
type Resolver struct{ folders map[string]string }

// Resolve resolves as much of a path as exists.
func (r *Resolver) Resolve(path string) string {
	folder, name := filepath.Split(files.Target(path))
	if r.folders == nil {
		r.folders = map[string]string{}
	}
	if _, known := r.folders[folder]; !known {
		r.folders[folder] = resolveFolder(folder)
	}
	return filepath.Join(r.folders[folder], name)
}

func resolveFolder(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil { // before Abs cancels a link against ".."
		path = resolved
	}
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(resolveFolder(parent), filepath.Base(path))
	}
	return path
}
