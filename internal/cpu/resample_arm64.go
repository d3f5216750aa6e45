package cpu

var neonResampling = resamplingLoops{addTaps: addTapsNEON, transposeRows: transposeNEON}
