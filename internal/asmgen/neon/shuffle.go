package main

import (
	"fmt"
	"strings"
)

// elementNames maps a sample size to the name that Go's assembler has for a vector of
// such elements.
var elementNames = map[int]string{1: "B16", 2: "H8", 4: "S4", 8: "D2"}

// writeShuffles writes the routines of internal/shuffle. Each has a separate loop for
// every sample size.
func writeShuffles(out *file) {
	f := out.function("swapNEON", "(b *byte, n, size int)",
		"swaps n bytes of samples of 2, 4 or 8 bytes, n being a positive multiple of 16.", 24)
	f.arguments("b", "n", "size")
	for size := 2; size <= 8; size *= 2 {
		f.loopIf("R2", size, "R1", func() {
			f.plain("VLD1 (R0), [V0.B16]")
			f.plain("VREV%d V0.B16, V0.B16", 8*size)
			f.plain("VST1.P [V0.B16], %d(R0)", vectorBytes)
		})
	}
	f.end()
	for planes := 2; planes <= 4; planes++ {
		regroup(out, "split", planes, func(f *function, registers string) {
			f.plain("VLD%d.P %d(R1), [%s]", planes, planes*vectorBytes, registers)
			for i := range planes {
				f.plain("FMOVQ.P F%d, %d(R%d)", i, vectorBytes, firstPlane+i)
			}
		})
		regroup(out, "join", planes, func(f *function, registers string) {
			for i := range planes {
				f.plain("FMOVQ.P %d(R%d), F%d", vectorBytes, firstPlane+i, i)
			}
			f.plain("VST%d.P [%s], %d(R1)", planes, registers, planes*vectorBytes)
		})
	}
}

// firstPlane is the number of the register that points to the first plane. The next
// registers point to the other planes.
const firstPlane = 4

func regroup(out *file, name string, planes int, move func(f *function, registers string)) {
	const sliceBytes = 24
	f := out.function(fmt.Sprint(name, planes, "NEON"), "(planes *[]byte, pixels *byte, n, size int)",
		"moves n bytes of each plane, a positive multiple of 16. Samples have 1, 2, 4 or 8 bytes.", 32)
	f.arguments("planes", "pixels", "n", "size")
	for i := range planes {
		f.plain("MOVD %d(R0), R%d", i*sliceBytes, firstPlane+i)
	}
	for size := 1; size <= 8; size *= 2 {
		var registers []string
		for i := range planes {
			registers = append(registers, fmt.Sprintf("V%d.%s", i, elementNames[size]))
		}
		f.loopIf("R3", size, "R2", func() { move(f, strings.Join(registers, ", ")) })
	}
	f.end()
}

// loopIf emits a loop over count bytes, a vector at a time, which is skipped unless the
// register holds size.
func (f *function) loopIf(register string, size int, count string, body func()) {
	f.plain("CMP $%d, %s", size, register)
	f.plain("BNE after%d", size)
	f.loop(fmt.Sprint("loop", size), count, vectorBytes, body)
	f.plain("after%d:", size)
}
