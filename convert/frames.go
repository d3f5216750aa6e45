package convert

import "github.com/imgconv/imgconv/convert/internal/names"

// Frames expands patterns such as plate.####.exr side by side: each frame has one file
// for each path. A path that exists, or is no pattern, stands for itself in every frame.
// Frames missing from a sequence are listed too, unless so many are that a note says so.
// There are no frames if no pattern matches a file.
func Frames(paths ...string) (frames [][]string, notes []string) {
	frames = names.Align(paths, func(text string) { notes = append(notes, text) })
	return frames, notes
}
