//go:build nogpu

package gpu

import (
	"testing"

	"github.com/imgconv/imgconv/gpu/internal/dynlib"
	"github.com/imgconv/imgconv/internal/kernel"
)

func TestTheStaticBuildAdvisesNoDriver(t *testing.T) {
	for _, driver := range []kernel.Driver{OpenCL, CUDA} {
		if _, err := driver.Devices(); err == nil || err.Error() != dynlib.ErrStaticBuild.Error() {
			t.Errorf("%s: %v", driver.Name, err)
		}
	}
}
