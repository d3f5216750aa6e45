//go:build !amd64

package cpu

const hasAVX2, hasAVX512 = false, false

var avx2, avx512 routines

var avx2Resampling, avx512Resampling resamplingLoops
