package dwa

import "github.com/imgconv/imgconv/internal/cpu"

func init() {
	if cpu.HasF16C() {
		invertCurved = invertVectors
		transformGroup = transformVectors
	}
}

func transformVectors(b *forwardGroup) {
	if b.channels == colourChannels {
		blocksToYCbCr(&b.samples[0][0])
	}
	for i := range b.channels {
		forwardBlock(&b.samples[i][0])
		quantiseBlock(&b.spectra[i][0], &b.zeros[i][0], &b.samples[i][0], &b.tolerances[i][0])
	}
}
