package png

import (
	"fmt"

	"github.com/imgconv/imgconv/internal/compress/predict"
)

// These are PNG's filter types. Each predicts a byte from its neighbours, and stores the
// difference.
const (
	filterNone = iota
	filterSub
	filterUp
	filterAverage
	filterPaeth
)

func unfilter(filter byte, row, up []byte, pixel int) error {
	switch filter {
	case filterNone:
	case filterSub:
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
				left, corner = row[i]+predict.Paeth(left, up[i], corner), up[i]
				row[i] = left
			}
		}
	default:
		return fmt.Errorf("a row has the unknown filter type %d", filter)
	}
	return nil
}
