package raw

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/imgconv/imgconv/internal/picture"
	"github.com/imgconv/imgconv/internal/sample"
)

// suggestSizes returns a clause for an error message, which lists the likeliest picture
// sizes that take exactly that many bytes. Sizes with the width that the user gave come
// first.
func suggestSizes(bytes int64, t sample.Type, width int) string {
	type size struct {
		text    string
		penalty float64
	}
	var sizes []size
	for _, channels := range []int64{1, 3, 4} {
		pixelBytes := channels * int64(t.Size())
		if bytes <= 0 || bytes%pixelBytes != 0 {
			continue
		}
		pixels := bytes / pixelBytes
		add := func(w int64, penalty float64) {
			text := strings.TrimSuffix(fmt.Sprintf("%dx%dx%d", w, pixels/w, channels), "x1")
			sizes = append(sizes, size{text, penalty})
		}
		if width != 0 && pixels%int64(width) == 0 {
			add(int64(width), -1)
		}
		side := math.Sqrt(float64(pixels))
		for w := int64(math.Ceil(side)); w <= min(int64(2*side), picture.MaxSide); w++ {
			if pixels%w == 0 && w != int64(width) {
				add(w, aspectPenalty(float64(w*w)/float64(pixels)))
			}
		}
	}
	if len(sizes) == 0 {
		return ""
	}
	slices.SortStableFunc(sizes, func(a, b size) int { return int(math.Round(1e6 * (a.penalty - b.penalty))) })
	var texts []string
	for _, s := range sizes[:min(len(sizes), 6)] {
		texts = append(texts, s.text)
	}
	return "; sizes that would fit: " + strings.Join(texts, ", ")
}

// suggestStack returns a clause for an error message, if that many bytes are several
// frames of the array's size.
func (a Array) suggestStack(bytes int64) string {
	frame := int64(a.Height) * a.stride()
	if a.Channels > 1 || bytes < 2*frame || bytes%frame != 0 {
		return ""
	}
	return fmt.Sprintf("; if it holds %d frames, give --raw-size %dx%dx%[1]d --raw-layout stack", bytes/frame, a.Width, a.Height)
}

// suggestStride returns a clause for an error message, if that many bytes are the
// array's rows with some padding, as capture hardware adds.
func (a Array) suggestStride(bytes int64) string {
	rows := int64(a.Pages) * int64(a.planes()) * int64(a.Height)
	if stride := bytes / rows; bytes%rows == 0 && stride > a.rowBytes() && stride < 2*a.rowBytes() {
		return fmt.Sprintf("; if its rows are padded, give --raw-stride %d", stride)
	}
	return ""
}

// aspectPenalty returns how far an aspect ratio is from the nearest one that is common
// in video and cameras.
func aspectPenalty(aspect float64) float64 {
	penalty := math.Inf(1)
	for _, usual := range []float64{1, 5. / 4, 4. / 3, 3. / 2, 16. / 10, 16. / 9, 256. / 135, 2} {
		penalty = min(penalty, math.Abs(aspect-usual))
	}
	return penalty
}
