package htj2k

// halved is a length after halving it that many times, rounding up.
func halved(length, times int) int { return (length + 1<<times - 1) >> times }

// synthesize undoes one level of the reversible 5/3 wavelet in place. Even rows hold the LL
// subband and then HL, and odd rows LH and then HH, so only the horizontal step moves anything.
func synthesize[T coefficient](plane, line []T, width, height, stride int) {
	row := func(y int) []T {
		if y < 0 {
			y = 1
		} else if y == height {
			y -= 2
		}
		return plane[y*stride:][:width]
	}
	for y := 0; y <= height; y += 2 {
		for i := y; i < min(y+2, height); i++ {
			synthesizeRow(row(i), line)
		}
		if y < height && height > 1 {
			even := row(y)
			above, below := row(y - 1)[:len(even)], row(y + 1)[:len(even)]
			for x := range even {
				even[x] -= (above[x] + below[x] + 2) >> 2
			}
		}
		if y > 0 {
			odd := row(y - 1)
			above, below := row(y - 2)[:len(odd)], row(y)[:len(odd)]
			for x := range odd {
				odd[x] += (above[x] + below[x]) >> 1
			}
		}
	}
}

// synthesizeRow turns a row's low half and high half into interleaved samples.
func synthesizeRow[T coefficient](row, line []T) {
	n := len(row)
	if n < 2 {
		return
	}
	copy(line, row)
	low, high := line[:(n+1)/2], line[(n+1)/2:n]
	detail := high[0]
	even := low[0] - (2*detail+2)>>2
	for i := 1; i < len(high); i++ {
		next := low[i] - (detail+high[i]+2)>>2
		row[2*i-1], row[2*i-2] = detail+(even+next)>>1, even
		even, detail = next, high[i]
	}
	last, next := 2*len(high)-1, even
	if n%2 == 1 {
		next = low[len(high)] - (2*detail+2)>>2
		row[n-1] = next
	}
	row[last-1], row[last] = even, detail+(even+next)>>1
}

// inverseRCT undoes the reversible colour transform, leaving red, green and blue.
func inverseRCT[T coefficient](luma, cb, cr []T) {
	cb, cr = cb[:len(luma)], cr[:len(luma)]
	for x := range luma {
		green := luma[x] - (cb[x]+cr[x])>>2
		luma[x], cb[x], cr[x] = cr[x]+green, green, cb[x]+green
	}
}
