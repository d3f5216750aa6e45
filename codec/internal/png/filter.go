package png

import (
	"fmt"

	"github.com/imgconv/imgconv/internal/compress/predict"
)

// The filters, by what they subtract from a byte.
const (
	filterNone = iota
	filterLeft
	filterUp
	filterAverage
	filterPaeth
)

func unfilter(filter byte, row, up []byte, pixel int) error {
	switch filter {
	case filterNone:
	case filterLeft:
		predict.Accumulate(row, 1, pixel)
	case filterUp:
		for i, b := range up {
			row[i] += b
		}
	case filterAverage:
		for first := range pixel {
			for i, left := first, byte(0); i < len(row); i += pixel {
				left = row[i] + byte((int(left)+int(up[i]))/2)
				row[i] = left
			}
		}
	case filterPaeth:
		for first := range pixel {
			for i, left, corner := first, byte(0), byte(0); i < len(row); i += pixel {
				left, corner = row[i]+paeth(left, up[i], corner), up[i]
				row[i] = left
			}
		}
	default:
		return fmt.Errorf("unknown filter %d", filter)
	}
	return nil
}

// paeth picks the neighbour that is nearest to left + up - corner.
func paeth(left, up, corner byte) byte {
	across, down := int(up)-int(corner), int(left)-int(corner)
	best, distance := left, max(across, -across)
	if d := max(down, -down); d < distance {
		best, distance = up, d
	}
	if max(across+down, -across-down) < distance {
		best = corner
	}
	return best
}
