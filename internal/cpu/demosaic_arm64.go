package cpu

var vectorDemosaic = demosaicLoops{differencesNEON, gradientsNEON, sumsOfNineNEON, blendDirectionsNEON, restoreColoursNEON}.passes()
