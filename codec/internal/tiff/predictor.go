package tiff

import "github.com/imgconv/imgconv/internal/sample"

// undoHorizontal undoes predictor 2 on a row of little-endian samples: each is
// stored as its difference from the same sample of the pixel before.
func undoHorizontal(row []byte, samples, size int) {
	switch size {
	case 1:
		accumulate(row, samples)
	case 2:
		accumulate(sample.View[uint16](row), samples)
	case 4:
		accumulate(sample.View[uint32](row), samples)
	default:
		accumulate(sample.View[uint64](row), samples)
	}
}

// accumulate takes one channel at a time, so that the sum stays in a register.
func accumulate[T uint8 | uint16 | uint32 | uint64](row []T, stride int) {
	for first := range uint(stride) {
		var sum T
		for i := first; i < uint(len(row)); i += uint(stride) {
			sum += row[i]
			row[i] = sum
		}
	}
}

// undoFloat undoes predictor 3, and leaves little-endian samples. The row is
// stored as planes of bytes, the most significant first whatever the file's
// byte order, and those bytes as differences. scratch is as long as row.
func undoFloat(row, scratch []byte, samples, size int) {
	copy(scratch, row)
	accumulate(scratch, samples)
	count := len(row) / size
	for plane := range size {
		dst := row[size-1-plane:]
		for i, b := range scratch[plane*count:][:count] {
			dst[i*size] = b
		}
	}
}
