package main

import "github.com/imgconv/imgconv/internal/cpu/abi"

// writeAddTaps writes a loop that keeps a block of sums in registers through all its taps.
func writeAddTaps(out *file) {
	const blockBytes = 4 * abi.SumBlock
	f := out.function("addTapsNEON", "(sums *float32, n int, src *float32, pitch int, weights *float32, taps int)",
		"is the addTaps of a resampler.", 48)
	f.arguments("sums", "n", "src", "pitch", "weights", "taps")
	f.loop("block", "R1", abi.SumBlock, func() {
		var block [blockBytes / vectorBytes]*vector
		for i := range block {
			block[i] = f.load(address{"R0", i * vectorBytes})
		}
		f.plain("MOVD R2, R6")
		f.plain("MOVD R4, R7")
		f.plain("MOVD R5, R8")
		f.loop("tap", "R8", 1, func() {
			weight := f.apply(instruction{text: "VLD1R.P 4(R7), [V{d}.S4]"})
			for i, sum := range block {
				f.update(fadd, sum, sum, f.apply(fmul, weight, f.load(address{"R6", i * vectorBytes})))
			}
			f.plain("ADD R3<<2, R6")
		})
		for _, sum := range block {
			f.update(instruction{text: "VST1.P [V{d}.S4], 16(R0)"}, sum)
		}
		f.plain("ADD $%d, R2", blockBytes)
	})
	f.end()
}

// writeTranspose writes a loop over squares of four vectors, which two rounds of
// unzipping transpose.
func writeTranspose(out *file) {
	const side = 4
	f := out.function("transposeNEON", "(dst *float32, dstPitch int, src *float32, srcPitch, n int)",
		"is the transposeRows of a resampler.", 40)
	f.arguments("dst", "dstPitch", "src", "srcPitch", "n")
	f.loop("loop", "R4", side, func() {
		var squares [abi.TransposedRows / side][side]*vector
		f.plain("MOVD R2, R5")
		for s := range squares {
			v := &squares[s]
			for i := range v {
				v[i] = f.load(address{"R5", 0})
				f.plain("ADD R3<<2, R5")
			}
			for range 2 {
				even, odd := uzp1.on(4), uzp2.on(4)
				*v = [side]*vector{f.apply(even, v[0], v[1]), f.apply(even, v[2], v[3]), f.apply(odd, v[0], v[1]), f.apply(odd, v[2], v[3])}
			}
		}
		for i := range side {
			f.update(instruction{text: "FSTPQ (F{d}, F{n}), (R0)"}, squares[0][i], squares[1][i])
			f.plain("ADD R1<<2, R0")
		}
		f.plain("ADD $%d, R2", vectorBytes)
	})
	f.end()
}

func writeResampler(out *file) {
	writeAddTaps(out)
	writeTranspose(out)
}
