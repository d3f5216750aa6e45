package kernels

import (
	"fmt"
	"strings"
	"testing"
	"unsafe"
)

func TestPTXIsUpToDate(t *testing.T) {
	if !strings.HasPrefix(PTX, Stamp()) {
		t.Error("kernels.ptx is older than its source: run go generate ./gpu/...")
	}
}

func TestArgsHaveTheSizeThatKernelsExpect(t *testing.T) {
	parameter := fmt.Sprintf("_param_1[%d]", unsafe.Sizeof(Args{}))
	if got, want := strings.Count(PTX, parameter), strings.Count(PTX, ".entry "); got != want || want == 0 {
		t.Errorf("%d of %d kernels declare %s", got, want, parameter)
	}
}

// A driver may fuse a multiply and an add that name no rounding mode. The suffixes
// listed here make it flush subnormals or approximate. Any of that would change the
// results.
func TestPTXRoundsEveryOperation(t *testing.T) {
	for _, loose := range []string{"mul.f32", "mul.f64", "add.f32", "add.f64", "sub.f32", "sub.f64", ".ftz", ".approx", "div.full"} {
		if strings.Contains(PTX, loose) {
			t.Errorf("the PTX has %s", loose)
		}
	}
}
