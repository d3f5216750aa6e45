package tiff

import (
	"github.com/imgconv/imgconv/internal/compress/predict"
	"github.com/imgconv/imgconv/internal/shuffle"
)

// undoFloat undoes predictor 3, and leaves little-endian samples. The row is
// stored as planes of bytes, the most significant first whatever the file's
// byte order, and those bytes as differences. scratch is as long as row.
func undoFloat(row, scratch []byte, samples, size int) {
	copy(scratch, row)
	predict.Accumulate(scratch, 1, samples)
	planes := bytePlanes(scratch, size)
	shuffle.Join(row, planes[:size], 1)
}

// predictFloat is the inverse of undoFloat, from row into dst.
func predictFloat(dst, row, scratch []byte, samples, size int) {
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
