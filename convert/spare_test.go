package convert

import (
	"testing"
	"testing/fstest"
)

func TestAutoLooksForOpenCLOnlyWhereAGPUMayBe(t *testing.T) {
	for node, want := range map[string]bool{"null": false, "dri/card0": false, "dri/renderD128": true, "nvidiactl": true, "dxg": true} {
		if got := hasGPUNode(fstest.MapFS{node: {}}); got != want {
			t.Errorf("with only /dev/%s: %v", node, got)
		}
	}
}
