package predict

import "testing"

func TestPaethDifferenceAgreesWithPaethOnEveryNeighbourhood(t *testing.T) {
	const pixelSize = 256
	row, above, got := make([]byte, 2*pixelSize), make([]byte, 2*pixelSize), make([]byte, 2*pixelSize)
	for pair := range 1 << 16 {
		up, corner := byte(pair), byte(pair>>8)
		for i := range pixelSize {
			row[i], above[i], above[pixelSize+i] = byte(i), corner, up
		}
		PaethDifference(got, row, above, pixelSize)
		for left, difference := range got[pixelSize:] {
			if want := Paeth(byte(left), up, corner); -difference != want {
				t.Fatalf("left %d, up %d and corner %d predict %d, want %d", left, up, corner, -difference, want)
			}
		}
	}
}
