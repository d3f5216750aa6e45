package resample

import (
	"math"
	"slices"
	"testing"

	"github.com/imgconv/imgconv/internal/kernel"
)

// weightsOf returns the weight of every input in one output.
func weightsOf(f *kernel.Filter, output int) []float32 {
	all := make([]float32, f.Inputs)
	copy(all[f.First[output]:], f.Weights[f.Starts[output]:f.Starts[output+1]])
	return all
}

// specified is the weight that the documentation gives an input, before it is normalised.
func specified(shape Shape, centre, scale float64, input int) float64 {
	x := math.Abs(float64(input)+0.5-centre) / max(scale, 1)
	switch {
	case shape == Box:
		return max(min(float64(input+1), centre+scale/2)-max(float64(input), centre-scale/2), 0)
	case shape == Triangle:
		return max(1-x, 0)
	case x == 0:
		return 1
	case x < 3:
		return 3 * math.Sin(math.Pi*x) * math.Sin(math.Pi*x/3) / (math.Pi * math.Pi * x * x)
	}
	return 0
}

func checkOutput(t *testing.T, shape Shape, weights []float32, centre, scale float64) {
	t.Helper()
	var total float64
	var sum float32
	for input, weight := range weights {
		total, sum = total+specified(shape, centre, scale, input), sum+weight
	}
	if sum != 1 {
		t.Errorf("%s at %g, scale %g: the weights add up to %g", shape, centre, scale, sum)
	}
	for input, weight := range weights {
		if want := specified(shape, centre, scale, input) / total; math.Abs(float64(weight)-want) > 1e-6 {
			t.Fatalf("%s at %g, scale %g: input %d weighs %g, want %g", shape, centre, scale, input, weight, want)
		}
	}
}

func TestWeightsFollowTheFormulas(t *testing.T) {
	sizes := []int{1, 2, 3, 7, 8, 16, 33}
	for _, shape := range []Shape{Box, Triangle, Lanczos3} {
		for _, inputs := range sizes {
			for _, outputs := range sizes {
				edges, scale := Edges(inputs, outputs).Filter(shape), float64(inputs)/float64(outputs)
				for i := range outputs {
					checkOutput(t, shape, weightsOf(edges, i), (float64(i)+0.5)*scale, scale)
				}
				corners, scale := Corners(inputs, outputs).Filter(shape), float64(inputs-1)/float64(outputs-1)
				for i := 1; i < outputs-1 && inputs > 1; i++ {
					checkOutput(t, shape, weightsOf(corners, i), float64(i)*scale+0.5, scale)
				}
			}
		}
	}
}

func TestCornersAreCopied(t *testing.T) {
	f := Corners(5, 3).Filter(Lanczos3)
	if first, last := weightsOf(f, 0), weightsOf(f, 2); !slices.Equal(first, []float32{1, 0, 0, 0, 0}) || !slices.Equal(last, []float32{0, 0, 0, 0, 1}) {
		t.Errorf("the corners weigh %v and %v", first, last)
	}
}

func TestACentreOnABorderBelongsToTheLaterInput(t *testing.T) {
	for outputs := 1; outputs < 100; outputs++ {
		for i := range outputs {
			if got, want := Edges(98, outputs).Centre(i), (2*i+1)*49/outputs; got != want {
				t.Fatalf("output %d of %d is centred in %d, want %d", i, outputs, got, want)
			}
		}
	}
}

func TestAWindowKeepsTheWeights(t *testing.T) {
	whole := Edges(40, 15)
	want, got := weightsOf(whole.Filter(Lanczos3), 7)[5:35], weightsOf(whole.Window(5, 30, 6, 3).Filter(Lanczos3), 1)
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestOnlyLanczosRings(t *testing.T) {
	for shape, want := range map[Shape]bool{Box: false, Triangle: false, Lanczos3: true} {
		if got := Rings(Edges(9, 20).Filter(shape)); got != want {
			t.Errorf("%s rings: %t", shape, got)
		}
	}
}
