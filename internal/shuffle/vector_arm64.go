package shuffle

const vectorBytes = 16

// wholeVectors returns how many of n bytes of such samples vectors can take.
func wholeVectors(size, n int) int {
	if size > 8 || vectorBytes%size != 0 {
		return 0
	}
	return n &^ (vectorBytes - 1)
}

// swapVectors swaps the whole vectors that b begins with, and returns their bytes.
func swapVectors(b []byte, size int) int {
	n := wholeVectors(size, len(b))
	if n > 0 && size > 1 {
		swapNEON(&b[0], n, size)
	}
	return n
}

// regroupVectors moves the whole vectors that each plane begins with, and
// returns their bytes.
func regroupVectors(way direction, planes [][]byte, pixels []byte, size int) int {
	n := len(pixels)
	for _, plane := range planes {
		n = min(n, len(plane), len(pixels)/len(planes))
	}
	n = wholeVectors(size, n)
	// Calls through a table would move the caller's planes to the heap.
	switch count := len(planes); {
	case n == 0 || count < 2 || count > 4:
		return 0
	case way == toPlanes && count == 2:
		split2NEON(&planes[0], &pixels[0], n, size)
	case way == toPlanes && count == 3:
		split3NEON(&planes[0], &pixels[0], n, size)
	case way == toPlanes:
		split4NEON(&planes[0], &pixels[0], n, size)
	case count == 2:
		join2NEON(&planes[0], &pixels[0], n, size)
	case count == 3:
		join3NEON(&planes[0], &pixels[0], n, size)
	default:
		join4NEON(&planes[0], &pixels[0], n, size)
	}
	return n
}
