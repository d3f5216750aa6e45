package convert

import (
	"fmt"
	"strings"

	"github.com/imgconv/imgconv/gpu"
	"github.com/imgconv/imgconv/internal/cpu"
	"github.com/imgconv/imgconv/internal/kernel"
	"github.com/imgconv/imgconv/internal/picture"
)

var drivers = []kernel.Driver{cpu.Driver, gpu.OpenCL, gpu.CUDA}

// Backend describes something that can run conversions, or could.
type Backend struct {
	Name        string // for [Config.Backend]
	Description string
	// Err says why this machine cannot run it, and how to get it.
	Err error
}

// Backends lists every backend. It loads the GPU drivers, which takes a moment.
func Backends() []Backend {
	var backends []Backend
	for _, driver := range drivers {
		devices, err := driver.Devices()
		if err != nil {
			backends = append(backends, Backend{Name: driver.Name, Err: err})
		}
		for _, device := range devices {
			backends = append(backends, Backend{device.Name, device.Description, device.Unusable})
		}
	}
	return backends
}

func openBackend(name string) (kernel.Backend, error) {
	if name == "" || name == "auto" {
		// Files are decoded and encoded on the CPU, which converts a band in about
		// the time that it takes to copy it to a device. docs/performance.md has the figures.
		return cpu.Driver.Open("")
	}
	family, member, _ := strings.Cut(strings.ToLower(name), ":")
	for _, driver := range drivers {
		if driver.Name != family {
			continue
		}
		backend, err := driver.Open(member)
		if err != nil {
			return nil, fmt.Errorf("backend %s: %w", name, err)
		}
		return backend, nil
	}
	return nil, picture.Usage(fmt.Errorf("unknown backend %q: use auto, cpu, opencl, cuda or a name from `imgconv backends`", name))
}
