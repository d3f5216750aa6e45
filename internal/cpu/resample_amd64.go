package cpu

var (
	avx2Resampling   = resamplingLoops{addTapsAVX2, transposeAVX2, halveAVX2}
	avx512Resampling = resamplingLoops{addTapsAVX512, transposeAVX2, halveAVX2}
)
