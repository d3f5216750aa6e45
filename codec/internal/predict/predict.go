// Package predict turns samples into differences from their neighbours, which
// compress better, and back.
package predict

import "github.com/imgconv/imgconv/internal/sample"

type unsigned interface {
	uint8 | uint16 | uint32 | uint64
}

// Accumulate adds to each sample of a row, in place, the one a pixel before it.
// Sums wrap around.
func Accumulate(row []byte, sampleSize, pixelSize int) {
	row = row[max(0, accumulateVectors(row, sampleSize, pixelSize)-pixelSize):]
	switch channels := pixelSize / sampleSize; sampleSize {
	case 1:
		accumulate(row, channels)
	case 2:
		accumulate(sample.View[uint16](row), channels)
	case 4:
		accumulate(sample.View[uint32](row), channels)
	default:
		accumulate(sample.View[uint64](row), channels)
	}
}

func accumulate[T unsigned](row []T, channels int) {
	for i := channels; i < len(row); i++ {
		row[i] += row[i-channels]
	}
}

// SplitBytes is OpenEXR's filter. It puts the even bytes of src before the odd
// ones, and replaces each but the first by its difference from the one before,
// plus 128. The length is even, as a whole number of samples is.
func SplitBytes(dst, src []byte) {
	even, odd := dst[:len(src)/2], dst[len(src)/2:]
	even[0], odd[0] = src[0], src[1]-src[len(src)-2]+128
	for i := 1 + splitVectors(even[1:], odd[1:], src); i < len(even); i++ {
		even[i], odd[i] = src[2*i]-src[2*i-2]+128, src[2*i+1]-src[2*i-1]+128
	}
}
