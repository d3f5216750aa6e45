//go:build !arm64

package cpu

var neon routines

var neonResampling resamplingLoops
