package opencl

import "testing"

func TestADeviceOlderThanOpenCL12IsUnusable(t *testing.T) {
	for version, want := range map[string]bool{
		"OpenCL 1.0": false, "OpenCL 1.1 Mesa 22.3.6": false, "OpenCL 1.2 ": true, "OpenCL 3.0 CUDA 11.1": true,
	} {
		if err := checkVersion(version); (err == nil) != want {
			t.Errorf("%q: got the error %v", version, err)
		}
	}
}
