package shuffle

const vectorBytes = 16

// wholeVectors rounds n bytes down to whole vectors. It returns 0 for a sample size
// that the assembly does not handle.
func wholeVectors(size, n int) int {
	if size > 8 || vectorBytes%size != 0 {
		return 0
	}
	return n &^ (vectorBytes - 1)
}

// swapVectors swaps the byte order in as many whole vectors as b holds, and returns how
// many bytes it has done.
func swapVectors(b []byte, size int) int {
	n := wholeVectors(size, len(b))
	if n > 0 && size > 1 {
		swapNEON(&b[0], n, size)
	}
	return n
}

// regroupVectors splits or joins as many whole vectors as the planes hold, and returns
// how many bytes of each plane it has done.
func regroupVectors(way direction, planes [][]byte, pixels []byte, size int) int {
	n := len(pixels)
	for _, plane := range planes {
		n = min(n, len(plane), len(pixels)/len(planes))
	}
	n = wholeVectors(size, n)
	// The calls are direct because a function value would make the caller's planes
	// escape to the heap.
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
