package tiff

import (
	"github.com/imgconv/imgconv/codec/internal/predict"
	"github.com/imgconv/imgconv/internal/shuffle"
)

// undoFloat undoes predictor 3, and leaves little-endian samples. The row is
// stored as planes of bytes, the most significant first whatever the file's
// byte order, and those bytes as differences. scratch is as long as row.
func undoFloat(row, scratch []byte, samples, size int) {
	copy(scratch, row)
	predict.Accumulate(scratch, 1, samples)
	var planes [8][]byte
	count := len(row) / size
	for i := range size {
		planes[size-1-i] = scratch[i*count:][:count]
	}
	shuffle.Join(row, planes[:size], 1)
}
