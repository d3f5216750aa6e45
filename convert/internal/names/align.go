package names

import (
	"os"
	"slices"
	"strings"
)

// Align returns, for each frame that any of the patterns has, the file of each name. A
// name that exists or has no placeholder is the same file in every frame. The result is
// nil if there are no frames.
func Align(names []string, note func(text string)) (frames [][]string) {
	l := &lister{Request: Request{Note: note}, sortedNames: map[string][]string{}}
	patterns := map[int]Pattern{}
	var numbers []int
	for i, name := range names {
		if pattern, ok := ParsePattern(name); ok {
			if _, err := os.Stat(name); err != nil {
				patterns[i], numbers = pattern, append(numbers, l.framesOf(pattern)...)
			}
		}
	}
	slices.Sort(numbers)
	for _, number := range l.withGaps(strings.Join(names, " and "), slices.Compact(numbers)) {
		frame := slices.Clone(names)
		for i, pattern := range patterns {
			frame[i] = pattern.Name(number)
		}
		frames = append(frames, frame)
	}
	return frames
}
