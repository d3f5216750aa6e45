package adler

import "golang.org/x/sys/cpu"

func init() {
	if cpu.X86.HasAVX2 {
		vectorSums = sumsAVX2
	}
}
