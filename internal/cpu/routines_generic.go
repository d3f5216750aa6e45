package cpu

const hasAVX2 = false

var avx2 routines
