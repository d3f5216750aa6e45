// Package cpu runs kernel programs on the processor: with the plain Go that defines
// them, or with the best vector instructions found at run time.
package cpu

import (
	"fmt"
	"runtime"
	"slices"
	"strings"

	"github.com/imgconv/imgconv/internal/kernel"
	"github.com/imgconv/imgconv/internal/picture"
)

const driverName = "cpu"

// Driver opens "scalar" or an instruction set such as "avx2".
var Driver = kernel.Driver{Name: driverName, Devices: devices, Open: open}

// A backend runs programs with one instruction set.
type backend struct {
	name, description string
	architecture      string // This is the GOARCH that it needs, if any.
	supported         bool
	routines          *routines              // If this is nil, every step runs as plain Go.
	resampling        *resamplingLoops       // So does resampling, if this is.
	demosaic          *kernel.DemosaicPasses // So does demosaicing.
}

// backends are ordered from the slowest to the fastest.
var backends = []*backend{
	{name: "scalar", description: "plain Go", supported: true},
	{name: "avx2", description: "AVX2, F16C and FMA", architecture: "amd64", supported: hasAVX2, routines: &avx2, resampling: &avx2Resampling, demosaic: vectorDemosaic},
	{name: "avx512", description: "AVX-512 F, BW, DQ and VL", architecture: "amd64", supported: hasAVX512, routines: &avx512, resampling: &avx512Resampling, demosaic: vectorDemosaic},
	{name: "neon", description: "NEON", architecture: "arm64", supported: runtime.GOARCH == "arm64", routines: &neon, resampling: &neonResampling, demosaic: vectorDemosaic},
}

func devices() ([]kernel.Device, error) {
	list := make([]kernel.Device, len(backends))
	for i, b := range backends {
		list[i] = kernel.Device{Name: b.Name(), Description: b.description, Unusable: b.unusable()}
	}
	return list, nil
}

func open(name string) (kernel.Backend, error) {
	var names []string
	for _, b := range slices.Backward(backends) {
		if b.supported && (name == "" || name == b.name) {
			return b, nil
		}
		if name == b.name {
			return nil, fmt.Errorf("%s: %w", b.Name(), b.unusable())
		}
		names = append(names, b.Name())
	}
	return nil, picture.Usage(fmt.Errorf("unknown backend %q: use one of %s", driverName+":"+name, strings.Join(names, ", ")))
}

func (b *backend) unusable() error {
	switch {
	case b.supported:
		return nil
	case b.architecture != runtime.GOARCH:
		return fmt.Errorf("needs an %s processor, and this is %s", b.architecture, runtime.GOARCH)
	}
	return fmt.Errorf("needs a processor with %s", b.description)
}

func (b *backend) Name() string { return driverName + ":" + b.name }

func (b *backend) Close() error { return nil }
