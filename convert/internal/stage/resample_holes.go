package stage

import (
	"github.com/imgconv/imgconv/internal/sample"
)

// A hole is a sample that is NaN or infinite. It has no weight in a resize, and an
// output whose centre lies on one is a copy of it.

func isHole(x float32) bool { return x-x != 0 }

// signs are the sign bits of a pair of samples.
const signs = 0x80000000_80000000

// pairs views samples as words of two, without the last if their number is odd.
func pairs(samples []float32) []uint64 {
	return sample.View[uint64](sample.Bytes(samples[:len(samples)&^1]))
}

// survey reports whether any sample has its sign bit set, and whether any is a hole.
func survey(samples []float32) (signed, holes bool) {
	// Adding 1 to an exponent of all ones carries into the sign bit.
	const exponents, ones = 0x7f800000_7f800000, 0x00800000_00800000
	var anySign, anyCarry uint64
	for _, word := range pairs(samples) {
		anySign, anyCarry = anySign|word, anyCarry|(word&exponents+ones)
	}
	last := samples[len(samples)-1]
	return anySign&signs != 0 || last < 0, anyCarry&signs != 0 || isHole(last)
}

// patchHoles copies samples with zeros for holes, and marks the others as valid with 1.
func patchHoles(patched, valid, samples []float32) {
	for i, x := range samples {
		if patched[i], valid[i] = x, 1; isHole(x) {
			patched[i], valid[i] = 0, 0
		}
	}
}

func markNegatives(marks, samples []float32) {
	for i, x := range samples {
		if marks[i] = 0; x < 0 {
			marks[i] = 1
		}
	}
}

// normalise divides sums by the weight of their valid samples. That is exactly 1 away from holes.
func normalise(sums, weights, centres []float32) {
	for i, centre := range centres {
		if sums[i] /= weights[i]; isHole(centre) || weights[i] <= 0 { // negative lobes can outweigh a lone sample
			sums[i] = centre
		}
	}
}

// clampRinging copies results, with zeros for those that are negative though no sample
// under them is. negatives counts such samples, and is nil if there are none.
func clampRinging(dst, results, negatives []float32) {
	for i, x := range results {
		if dst[i] = x; x < 0 && !isHole(x) && (negatives == nil || negatives[i] == 0) {
			dst[i] = 0
		}
	}
}

// clampAtZero is clampRinging for results with no hole or negative sample near them, without a branch.
func clampAtZero(dst, results []float32) {
	clamped := pairs(dst)
	for i, pair := range pairs(results)[:len(clamped)] {
		negative := pair & signs
		clamped[i] = pair &^ (negative | (negative - negative>>31))
	}
	dst[len(dst)-1] = max(results[len(dst)-1], 0)
}
