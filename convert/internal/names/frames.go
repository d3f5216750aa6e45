package names

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

const maxFrames = 1 << 22

// ParseFrames reads a list such as 1001-1100,1200-1300x2,1500.
func ParseFrames(text string) ([]int, error) {
	var frames []int
	for part := range strings.SplitSeq(text, ",") {
		span, stepText, _ := strings.Cut(part, "x")
		first, last, ok := ParseSpan(span)
		step, err := strconv.Atoi(cmp.Or(strings.TrimSpace(stepText), "1"))
		if !ok || err != nil || step < 1 {
			return nil, fmt.Errorf("--frames has %q, but takes N, A-B or A-BxSTEP", part)
		}
		count := (uint64(last) - uint64(first)) / uint64(step)
		if count >= uint64(maxFrames-len(frames)) {
			return nil, fmt.Errorf("--frames names more than the limit of %d frames", maxFrames)
		}
		for i := range int(count) + 1 {
			frames = append(frames, first+i*step)
		}
	}
	slices.Sort(frames)
	return slices.Compact(frames), nil
}

// frames returns the numbers of the files that match, and of the gaps between
// them. Numbers that are mostly gaps are no sequence, and have none.
func (p Pattern) frames() (frames []int) {
	folder, _ := filepath.Split(p.prefix)
	entries, err := os.ReadDir(cmp.Or(folder, "."))
	for _, entry := range entries {
		if n, ok := p.number(folder + entry.Name()); ok {
			frames = append(frames, n)
		}
	}
	if err != nil || frames == nil {
		return nil
	}
	slices.Sort(frames)
	first, last := frames[0], frames[len(frames)-1]
	if uint64(last)-uint64(first) >= uint64(2*len(frames)-1) {
		return frames
	}
	frames = frames[:0]
	for i := range last - first + 1 {
		frames = append(frames, first+i)
	}
	return frames
}
