package dwa

const (
	blockSide = 8
	blockArea = blockSide * blockSide
)

// cosK is cos(K pi / 16) / 2 as the format has it, with pi as 3.14159.
const (
	cos1 = 0.4903927
	cos2 = 0.4619398
	cos3 = 0.4157349
	cos4 = 0.3535536
	cos5 = 0.2777855
	cos6 = 0.1913422
	cos7 = 0.09754573
)

// zigzag gives the place in a block of each coefficient, in JPEG's order.
var zigzag = func() (places [blockArea]uint8) {
	next := 0
	for diagonal := range 2*blockSide - 1 {
		for i := range diagonal + 1 {
			x, y := i, diagonal-i
			if diagonal%2 == 1 {
				x, y = y, x
			}
			if x < blockSide && y < blockSide {
				places[next] = uint8(y*blockSide + x)
				next++
			}
		}
	}
	return places
}()

// dctBlock holds coefficients or samples, row after row.
type dctBlock [blockArea]float32

// mul rounds its product, so that no processor fuses it with a sum.
func mul(a, b float32) float32 { return float32(a * b) }

// invert turns coefficients into samples. rows has a bit for each row that
// holds any, and is zero if the block has only its DC coefficient.
func (b *dctBlock) invert(rows uint8) {
	if rows == 0 {
		flat := b[0] * cos4 * cos4
		for i := range b {
			b[i] = flat
		}
		return
	}
	var transposed dctBlock
	for y := range blockSide {
		if rows>>y&1 != 0 {
			transposed.invertLine(b, y)
		}
	}
	for x := range blockSide {
		b.invertLine(&transposed, x)
	}
}

// invertLine sets a column of b to the inverse DCT of that row of src.
func (b *dctBlock) invertLine(src *dctBlock, line int) {
	line &= blockSide - 1
	c := (*[blockSide]float32)(src[line*blockSide:])
	put := func(i int, even, odd float32) {
		b[i*blockSide+line], b[(blockSide-1-i)*blockSide+line] = even+odd, even-odd
	}
	sum, difference := mul(cos4, c[0]+c[4]), mul(cos4, c[0]-c[4])
	outer, inner := mul(cos2, c[2])+mul(cos6, c[6]), mul(cos6, c[2])-mul(cos2, c[6])
	put(0, sum+outer, mul(cos1, c[1])+mul(cos3, c[3])+mul(cos5, c[5])+mul(cos7, c[7]))
	put(1, difference+inner, mul(cos3, c[1])-mul(cos7, c[3])-mul(cos1, c[5])-mul(cos5, c[7]))
	put(2, difference-inner, mul(cos5, c[1])-mul(cos1, c[3])+mul(cos7, c[5])+mul(cos3, c[7]))
	put(3, sum-outer, mul(cos7, c[1])-mul(cos5, c[3])+mul(cos3, c[5])-mul(cos1, c[7]))
}
