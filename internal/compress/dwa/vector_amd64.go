package dwa

import "github.com/imgconv/imgconv/internal/cpu"

func init() {
	if cpu.HasF16C() {
		invertCurved = invertVectors
	}
}

func invertVectors(b *blockGroup) {
	for i := range b.channels {
		invertAVX(&b.samples[i][0], &b.spectra[i][0])
	}
	if b.channels == colourChannels {
		toRGBAVX(&b.samples[0][0])
	}
	for i := range b.channels {
		roundAVX(&b.halves[i][0], &b.samples[i][0])
	}
}
