package gpu

import (
	"testing"

	"github.com/imgconv/imgconv/gpu/internal/device"
	"github.com/imgconv/imgconv/internal/resample"
)

func TestResamplingNeedsSubnormals(t *testing.T) {
	b := mustOpen(t, fakeDriver(new(fakeDevice).info(device.AllFeatures&^device.Subnormals)), "")
	_, err := b.Resampler(resample.Edges(2, 1).Filter(resample.Box))
	wantError(t, err, "fake:0 lacks float32 subnormals")
}
