package chunk

import (
	"github.com/imgconv/imgconv/internal/compress/predict"
	"github.com/imgconv/imgconv/internal/shuffle"
)

// UndoFloatPredictor undoes [FloatingPoint] on one row, in place, and leaves little-endian
// samples. A pixel has that many samples of size bytes, and scratch is as long as the row.
func UndoFloatPredictor(row, scratch []byte, samples, size int) {
	copy(scratch, row)
	predict.Accumulate(scratch, 1, samples)
	planes := bytePlanes(scratch, size)
	shuffle.Join(row, planes[:size], 1)
}

// applyFloatPredictor is the inverse of UndoFloatPredictor, from row into dst.
func applyFloatPredictor(dst, row, scratch []byte, samples, size int) {
	planes := bytePlanes(scratch, size)
	shuffle.Split(planes[:size], row, 1)
	predict.Difference(dst, scratch, 1, samples)
}

// bytePlanes lists a stored row's planes, the least significant first.
func bytePlanes(row []byte, size int) (planes [8][]byte) {
	count := len(row) / size
	for i := range size {
		planes[size-1-i] = row[i*count:][:count]
	}
	return planes
}
