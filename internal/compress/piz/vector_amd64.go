package piz

import "golang.org/x/sys/cpu"

func init() {
	const vectorWords = 16
	if cpu.X86.HasAVX2 {
		narrow.split.vectors, narrow.join.vectors = vectorLoop(splitNarrowAVX2, vectorWords), vectorLoop(joinNarrowAVX2, vectorWords)
		wide.split.vectors, wide.join.vectors = vectorLoop(splitWideAVX2, vectorWords), vectorLoop(joinWideAVX2, vectorWords)
	}
}
