// Package gpu has the OpenCL and CUDA backends. A driver's library is loaded
// only when it is first asked for, so a program starts on a machine with neither.
package gpu

import (
	"errors"
	"fmt"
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
		devices[i] = kernel.Device{Name: a.deviceName(i), Description: description(info), Unusable: info.Unusable, GPU: info.GPU}
	}
	return devices, nil
}

// description also says what the device cannot do.
func description(info device.Info) string {
	if info.Unusable == nil && info.Features&device.Subnormals == 0 {
		return fmt.Sprintf("%s: no colour conversion, resizing or demosaicing, since it lacks %s", info.Description, device.Subnormals)
	}
	return info.Description
}

func (a api) open(number string) (kernel.Backend, error) {
	infos, err := a.list()
	if err != nil {
		return nil, err
	}
	if number == "" {
		return a.openBest(infos)
	}
	index, err := strconv.Atoi(number)
	if err != nil || index < 0 || index >= len(infos) {
		return nil, fmt.Errorf("no %s device %q: they are numbered from 0, and the last is %s",
			a.name, number, a.deviceName(len(infos)-1))
	}
	b, err := a.openDevice(index, infos[index])
	if err != nil {
		return nil, err
	}
	return b, nil
}

// openBest opens the first candidate that is not busy. A card that another program has
// filled may still give a context, so all but the last must also have room for a slot.
func (a api) openBest(infos []device.Info) (kernel.Backend, error) {
	var failures error
	indices := candidates(infos)
	for n, index := range indices {
		b, err := a.openDevice(index, infos[index])
		if err == nil && n < len(indices)-1 {
			if err = b.withName(b.ring.warm()); err != nil {
				err = errors.Join(err, b.Close())
			}
		}
		if err == nil {
			return b, nil
		}
		failures = errors.Join(failures, err)
	}
	return nil, failures
}

func (a api) openDevice(index int, info device.Info) (*backend, error) {
	name := a.deviceName(index)
	if info.Unusable != nil {
		return nil, fmt.Errorf("%s: %w", name, info.Unusable)
	}
	opened, err := info.Open(info.Features)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return &backend{name: name, features: info.Features, benchLimit: benchLimit(info),
		ring: newRing(opened, slotLimit(), slotBytes), workspaces: newRing(opened, workspaceLimit(info), workspaceBytes),
	}, nil
}

// candidates lists the usable GPUs, or failing that the other usable devices. If there
// are none it lists the first device, which then says why it is unusable.
func candidates(infos []device.Info) (indices []int) {
	for _, gpu := range []bool{true, false} {
		for i, info := range infos {
			if info.Unusable == nil && info.GPU == gpu {
				indices = append(indices, i)
			}
		}
		if indices != nil {
			return indices
		}
	}
	return []int{0}
}
