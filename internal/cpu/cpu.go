// Package cpu runs kernel programs on the processor: in plain Go, which is the
// definition, or with the vector instructions that it turns out to have.
package cpu

import (
	"fmt"
	"runtime"
	"slices"
	"strings"

	"github.com/imgconv/imgconv/internal/kernel"
	"github.com/imgconv/imgconv/internal/picture"
)

const family = "cpu"

// Driver opens "scalar" or an instruction set such as "avx2".
var Driver = kernel.Driver{Name: family, Devices: devices, Open: open}

// A member is one way to use the processor.
type member struct {
	name, description string
	architecture      string // the GOARCH that it needs, if any
	supported         bool
	routines          *routines // nil runs every step by its definition
}

// members go from the slowest to the fastest.
var members = []*member{
	{name: "scalar", description: "plain Go", supported: true},
	{name: "avx2", description: "AVX2, F16C and FMA", architecture: "amd64", supported: hasAVX2, routines: &avx2},
	{name: "avx512", description: "AVX-512 F, BW, DQ and VL", architecture: "amd64", supported: hasAVX512, routines: &avx512},
	{name: "neon", description: "NEON", architecture: "arm64", supported: runtime.GOARCH == "arm64", routines: &neon},
}

func devices() ([]kernel.Device, error) {
	list := make([]kernel.Device, len(members))
	for i, m := range members {
		list[i] = kernel.Device{Name: m.Name(), Description: m.description, Unusable: m.unusable()}
	}
	return list, nil
}

func open(name string) (kernel.Backend, error) {
	var names []string
	for _, m := range slices.Backward(members) {
		if m.supported && (name == "" || name == m.name) {
			return m, nil
		}
		if name == m.name {
			return nil, fmt.Errorf("%s: %w", m.Name(), m.unusable())
		}
		names = append(names, m.Name())
	}
	return nil, picture.Usage(fmt.Errorf("unknown backend %q: use one of %s", family+":"+name, strings.Join(names, ", ")))
}

func (m *member) unusable() error {
	switch {
	case m.supported:
		return nil
	case m.architecture != runtime.GOARCH:
		return fmt.Errorf("needs an %s processor, and this is %s", m.architecture, runtime.GOARCH)
	}
	return fmt.Errorf("needs a processor with %s", m.description)
}

func (m *member) Name() string { return family + ":" + m.name }

func (m *member) Close() error { return nil }
