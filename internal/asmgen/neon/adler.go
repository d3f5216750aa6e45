package main

// writeAdler writes the Adler-32 sums. It treats the input as rows of 64 bytes, sums
// each column, and applies the columns' weights only at the end.
func writeAdler(out *file) {
	const rowShift, row, perVector = 6, 64, vectorBytes / 2
	f := out.function("sumsNEON", "(b []byte) (plain, weighted uint32)",
		"is vectorSums, for a positive multiple of 64 bytes, up to 257 times that.", 32)
	f.arguments("b_base", "b_len")
	plain, earlier := f.zero(), f.zero()
	var columns [row / perVector]*vector
	for i := range columns {
		columns[i] = f.zero()
	}
	f.loop("loop", "R1", row, func() {
		var pairs *vector
		for i := range row / vectorBytes {
			x := f.load(address{"R0", i * vectorBytes})
			for half, widen := range uaddw {
				f.update(widen, columns[2*i+half], columns[2*i+half], x)
			}
			if i == 0 {
				pairs = f.apply(uaddlp8, x)
			} else {
				f.update(uadalp8, pairs, x)
			}
		}
		f.update(add.on(4), earlier, earlier, plain)
		f.update(uadalp16, plain, pairs)
		f.plain("ADD $%d, R0", row)
	})
	weighted := f.apply(shiftLeft(4, rowShift), earlier)
	for i, sums := range columns {
		weights := f.variable(elements(2, func(j int) uint64 { return uint64(row - i*perVector - j) }))
		for _, half := range umlal {
			f.update(half, weighted, sums, weights)
		}
	}
	f.total(plain, "R0")
	f.total(weighted, "R1")
	f.plain("MOVW R0, plain+24(FP)")
	f.plain("MOVW R1, weighted+28(FP)")
	f.end()
}
