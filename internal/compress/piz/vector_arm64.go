package piz

const vectorWords = 8

func init() {
	narrow.split.vectors, narrow.join.vectors = vectorLoop(splitNarrowNEON), vectorLoop(joinNarrowNEON)
	wide.split.vectors, wide.join.vectors = vectorLoop(splitWideNEON), vectorLoop(joinWideNEON)
}
