package piz

func init() {
	const vectorWords = 8
	narrow.split.vectors, narrow.join.vectors = vectorLoop(splitNarrowNEON, vectorWords), vectorLoop(joinNarrowNEON, vectorWords)
	wide.split.vectors, wide.join.vectors = vectorLoop(splitWideNEON, vectorWords), vectorLoop(joinWideNEON, vectorWords)
}
