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
	OpenCL = api{"opencl", opencl.List}.driver()
	// CUDA has NVIDIA's cards, as "cuda:N".
	CUDA = api{"cuda", cuda.List}.driver()
)

// An api is OpenCL or CUDA, with the function that finds its devices.
type api struct {
	name string
	list func() ([]device.Info, error) // It returns at least one device, or an error.
}

func (a api) driver() kernel.Driver {
	return kernel.Driver{Name: a.name, Devices: a.devices, Open: a.open}
}

func (a api) deviceName(index int) string { return a.name + ":" + strconv.Itoa(index) }

func (a api) devices() ([]kernel.Device, error) {
	infos, err := a.list()
	if err != nil {
		return nil, err
	}
	devices := make([]kernel.Device, len(infos))
	for i, info := range infos {
		devices[i] = kernel.Device{Name: a.deviceName(i), Description: info.Description, Unusable: info.Unusable, GPU: info.GPU}
	}
	return devices, nil
}

func (a api) open(number string) (kernel.Backend, error) {
	infos, err := a.list()
	if err != nil {
		return nil, err
	}
	index, err := a.choose(infos, number)
	if err != nil {
		return nil, err
	}
	name, info := a.deviceName(index), infos[index]
	if info.Unusable != nil {
		return nil, fmt.Errorf("%s: %w", name, info.Unusable)
	}
	opened, err := info.Open()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return &backend{name: name, features: info.Features,
		ring: newRing(opened, slotLimit(), slotBytes), workspaces: newRing(opened, workspaceLimit(info), workspaceBytes),
	}, nil
}

// choose returns the index of the device with that number. With no number it picks the
// first usable GPU, or failing that the first usable device.
func (a api) choose(infos []device.Info, number string) (int, error) {
	if number != "" {
		index, err := strconv.Atoi(number)
		if err != nil || index < 0 || index >= len(infos) {
			return 0, fmt.Errorf("no %s device %q: they are numbered from 0, and the last is %s",
				a.name, number, a.deviceName(len(infos)-1))
		}
		return index, nil
	}
	index := slices.IndexFunc(infos, func(info device.Info) bool { return info.Unusable == nil && info.GPU })
	if index < 0 {
		index = slices.IndexFunc(infos, func(info device.Info) bool { return info.Unusable == nil })
	}
	return max(index, 0), nil
}
