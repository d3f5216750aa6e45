// Package gpu has the OpenCL and CUDA backends. A driver's library is loaded
// only when it is first asked for, so a program starts on a machine with neither.
package gpu

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/imgconv/imgconv/gpu/internal/cuda"
	"github.com/imgconv/imgconv/gpu/internal/device"
	"github.com/imgconv/imgconv/gpu/internal/opencl"
	"github.com/imgconv/imgconv/internal/kernel"
)

var (
	// OpenCL has the devices of every platform, as "opencl:N".
	OpenCL = family{"opencl", opencl.List}.driver()
	// CUDA has NVIDIA's cards, as "cuda:N".
	CUDA = family{"cuda", cuda.List}.driver()
)

// A family is the devices of one driver.
type family struct {
	name string
	list func() ([]device.Info, error) // at least one, or an error
}

func (f family) driver() kernel.Driver {
	return kernel.Driver{Name: f.name, Devices: f.devices, Open: f.open}
}

func (f family) memberName(index int) string { return f.name + ":" + strconv.Itoa(index) }

func (f family) devices() ([]kernel.Device, error) {
	infos, err := f.list()
	if err != nil {
		return nil, err
	}
	devices := make([]kernel.Device, len(infos))
	for i, info := range infos {
		devices[i] = kernel.Device{Name: f.memberName(i), Description: info.Description, Unusable: info.Unusable}
	}
	return devices, nil
}

func (f family) open(member string) (kernel.Backend, error) {
	infos, err := f.list()
	if err != nil {
		return nil, err
	}
	index, err := f.choose(infos, member)
	if err != nil {
		return nil, err
	}
	name, info := f.memberName(index), infos[index]
	if info.Unusable != nil {
		return nil, fmt.Errorf("%s: %w", name, info.Unusable)
	}
	opened, err := info.Open()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return &backend{name: name, features: info.Features, ring: newRing(opened)}, nil
}

// choose finds the member by its number, or else the first usable GPU, or else
// the first usable device.
func (f family) choose(infos []device.Info, member string) (int, error) {
	if member != "" {
		index, err := strconv.Atoi(member)
		if err != nil || index < 0 || index >= len(infos) {
			return 0, fmt.Errorf("no %s device %q: they are numbered from 0, and the last is %s",
				f.name, member, f.memberName(len(infos)-1))
		}
		return index, nil
	}
	index := slices.IndexFunc(infos, func(info device.Info) bool { return info.Unusable == nil && info.GPU })
	if index < 0 {
		index = slices.IndexFunc(infos, func(info device.Info) bool { return info.Unusable == nil })
	}
	return max(index, 0), nil
}
