package cmd

import (
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
)

// expandArguments does on Windows what the shell does elsewhere.
func expandArguments(names []string) []string {
	if runtime.GOOS != "windows" {
		return names
	}
	return expandWildcards(names)
}

// expandWildcards follows Windows: * and ? match in any letter case, and brackets
// are plain text. A name that matches nothing stays, and fails as an absent file.
func expandWildcards(names []string) (expanded []string) {
	for _, name := range names {
		matches := matchWildcards(name)
		if matches == nil {
			matches = []string{name}
		}
		expanded = append(expanded, matches...)
	}
	return expanded
}

func matchWildcards(path string) (matches []string) {
	volume := len(filepath.VolumeName(path)) // \\?\C: holds no wildcard
	first := strings.IndexAny(path[volume:], "*?")
	if first < 0 {
		if _, err := os.Lstat(path); err != nil {
			return nil
		}
		return []string{path}
	}
	folder, _ := filepath.Split(path[:volume+first])
	element, rest := path[len(folder):], ""
	if end := strings.IndexAny(element, "/"+string(filepath.Separator)); end >= 0 {
		element, rest = element[:end], element[end:]
	}
	pattern, err := regexp.Compile("(?is)^" + strings.NewReplacer(`\*`, ".*", `\?`, ".").Replace(regexp.QuoteMeta(element)) + "$")
	if err != nil {
		return nil
	}
	entries, _ := os.ReadDir(folder + ".") // what cannot be read matches nothing
	for _, entry := range entries {
		hidden := strings.HasPrefix(entry.Name(), ".") && !strings.HasPrefix(element, ".")
		if !hidden && pattern.MatchString(entry.Name()) {
			matches = append(matches, matchWildcards(folder+entry.Name()+rest)...)
		}
	}
	return matches
}
