package cpu

var neonResampling = resamplingLoops{addTapsNEON, transposeNEON}
