package option

import (
	"path"
	"slices"
	"strings"
)

// A Glob is a pattern for the names of channels or layers, with *, ? and [...].
type Glob string

// Matches reports whether a name is the glob itself, or fits it.
func (g Glob) Matches(name string) bool {
	// A slash is an ordinary letter in these names, and none of them holds a NUL.
	matched, _ := path.Match(strings.ReplaceAll(string(g), "/", "\x00"), strings.ReplaceAll(name, "/", "\x00")) // a malformed glob is only a name
	return matched || string(g) == name
}

// Globs match what any one of them does.
type Globs []Glob

// Match reports whether any of the globs matches a name.
func (gs Globs) Match(name string) bool {
	return slices.ContainsFunc(gs, func(g Glob) bool { return g.Matches(name) })
}
