package piz

import "golang.org/x/sys/cpu"

const vectorWords = 16

func init() {
	if cpu.X86.HasAVX2 {
		narrow.split.vectors, narrow.join.vectors = vectorLoop(splitNarrowAVX2), vectorLoop(joinNarrowAVX2)
		wide.split.vectors, wide.join.vectors = vectorLoop(splitWideAVX2), vectorLoop(joinWideAVX2)
	}
}
