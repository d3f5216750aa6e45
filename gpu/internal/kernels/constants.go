package kernels

import (
	"fmt"
	"strings"

	"github.com/imgconv/imgconv/internal/kernel"
)

// constants spells the numbers of package kernel in C, to the bit.
func constants() string {
	var c strings.Builder
	for _, constant := range []struct {
		name  string
		value float32
	}{
		{"CBRT_OF_2", kernel.CbrtOf2},
		{"CBRT_OF_4", kernel.CbrtOf4},
		{"LAB_KNEE", kernel.LabKnee},
		{"LAB_KNEE_ROOT", kernel.LabKneeRoot},
		{"LAB_SLOPE", kernel.LabSlope},
		{"LAB_INVERSE_SLOPE", 1 / kernel.LabSlope},
		{"LAB_OFFSET", kernel.LabOffset},
	} {
		fmt.Fprintf(&c, "#define %s %xf\n", constant.name, constant.value)
	}
	fmt.Fprintf(&c, "#define SEGMENT_BITS %d\n", kernel.SegmentBits)
	return c.String() + polynomial("cbrt_root", kernel.CbrtRoot[:]) + polynomial("cbrt_slope", kernel.CbrtSlope[:])
}

// polynomial defines a function by Horner's rule, highest power first.
func polynomial(name string, coefficients []float32) string {
	sum := fmt.Sprintf("%xf", coefficients[0])
	for _, c := range coefficients[1:] {
		sum = fmt.Sprintf("fma(%s, x, %xf)", sum, c)
	}
	return fmt.Sprintf("INLINE float %s(float x) { return %s; }\n", name, sum)
}
