package cpu

var vectorDemosaic = demosaicLoops{differencesAVX2, gradientsAVX2, sumsOfNineAVX2, blendDirectionsAVX2, restoreColoursAVX2}.passes()
