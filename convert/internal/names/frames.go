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

// Frames returns the numbers of the files that match, and of the gaps between
// them. Numbers that are mostly gaps are no sequence, and have none.
func (p Pattern) Frames() ([]int, error) {
	folder, prefix := filepath.Split(p.prefix)
	entries, err := os.ReadDir(cmp.Or(folder, "."))
	if err != nil {
		return nil, err
	}
	var frames []int
	for _, entry := range entries {
		n, err := strconv.Atoi(strings.TrimSuffix(strings.TrimPrefix(entry.Name(), prefix), p.suffix))
		if err == nil && p.Name(n) == folder+entry.Name() {
			frames = append(frames, n)
		}
	}
	if frames == nil {
		return nil, fmt.Errorf("no file has a name like %s", p.Name(1))
	}
	slices.Sort(frames)
	if first, last := frames[0], frames[len(frames)-1]; uint64(last)-uint64(first) < uint64(2*len(frames)-1) {
		return ParseFrames(fmt.Sprintf("%d-%d", first, last))
	}
	return frames, nil
}
