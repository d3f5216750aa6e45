package predict

// Paeth is PNG's predictor. Of a byte's three neighbours, it returns the one that
// is nearest to left + up - corner, preferring them in that order.
func Paeth(left, up, corner byte) byte {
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

// PaethDifference writes to dst each byte of row less its [Paeth] prediction from
// the pixel before it and the row above. dst must not overlap either row.
func PaethDifference(dst, row, above []byte, pixelSize int) {
	for i := range pixelSize {
		dst[i] = row[i] - above[i]
	}
	for i := pixelSize + paethVectors(dst, row, above, pixelSize); i < len(row); i++ {
		dst[i] = row[i] - Paeth(row[i-pixelSize], above[i], above[i-pixelSize])
	}
}
