package gpu

import (
	"math"

	"github.com/imgconv/imgconv/gpu/internal/device"
	"github.com/imgconv/imgconv/gpu/internal/kernels"
	"github.com/imgconv/imgconv/internal/kernel"
	"github.com/imgconv/imgconv/internal/sample"
)

var shortcutKernels = map[kernel.Shortcut]string{
	kernel.Copy:            "copy_lane",
	kernel.ScaleToHalf:     "scale_to_half",
	kernel.KeepToHalf:      "keep_to_half",
	kernel.FloatToHalf:     "float_to_half",
	kernel.HalfToFloat:     "half_to_float",
	kernel.ScaleToFloat:    "scale_to_float",
	kernel.FloatToUnsigned: "float_to_unsigned",
	kernel.PackUnsigned:    "pack_unsigned",
	kernel.PackFloat:       "pack_float",
	kernel.UnpackUnsigned:  "unpack_unsigned",
}

// exactShortcut returns the shortcut of a map, unless a device with those features would
// get it wrong.
func exactShortcut(m *kernel.Map, features device.Features) kernel.Shortcut {
	shortcut := m.Shortcut()
	var needs device.Features
	switch {
	case shortcut == kernel.ScaleToFloat:
		needs = device.ExactDivision
	case shortcut == kernel.FloatToHalf && m.HasNodata && math.Abs(m.Nodata) < 0x1p-126:
		needs = device.Subnormals // Without them, every subnormal would equal this nodata.
	}
	if needs&^features != 0 {
		return kernel.NoShortcut
	}
	return shortcut
}

func convertLaunch(c kernel.Convert, features device.Features) launch {
	shortcut := exactShortcut(&c.Map, features)
	l := launch{name: shortcutKernels[shortcut], lanes: []kernel.Lane{c.Dst, c.Src}, args: kernels.Args{
		General: generalOperands(&c.Map), Shortcut: shortcutOperands(&c.Map), Flags: flags(&c.Map),
		From: uint32(c.From), To: uint32(c.To), Width: kernels.Width,
	}}
	switch {
	case l.name == "":
		l.name, l.args.Width = "general_map", 1
	case shortcut == kernel.Copy:
		l.args.Width = oneVector(c.From).Width
	case shortcut == kernel.KeepToHalf && c.From == sample.I16:
		l.name = "keep_signed_to_half"
	case shortcut == kernel.ScaleToHalf:
		l.args.Shortcut.Factor = c.HalfFactor()
	}
	return l
}

func generalOperands(m *kernel.Map) kernels.GeneralOperands {
	_, top := m.From.Limits()
	lo, hi := m.Limits()
	if m.To.Float() {
		lo, hi = m.To.Limits()
	}
	return kernels.GeneralOperands{
		Mul: m.Scale.Mul, Add: m.Scale.Add, Div: m.Scale.Div,
		Ceiling: m.Ceiling, Nodata: m.Nodata, Fill: m.Fill,
		Least: -top, Lo: lo, Hi: hi,
	}
}

// shortcutOperands replaces an absent ceiling or nodata with a number that no sample
// exceeds or equals, so the kernels need not test whether there is one.
func shortcutOperands(m *kernel.Map) kernels.ShortcutOperands {
	n := kernels.ShortcutOperands{
		Factor: float32(m.Scale.Mul), Ceiling: math.MaxFloat32, Nodata: float32(math.NaN()),
		Bias: m.Bias(), Fill: uint32(sample.HalfBits(m.Fill)),
	}
	if m.Ceiling != 0 {
		n.Ceiling = float32(m.Ceiling)
	}
	if m.HasNodata && sample.F32.Holds(m.Nodata) {
		n.Nodata = float32(m.Nodata)
	}
	return n
}

func flags(m *kernel.Map) (set kernels.Flags) {
	for flag, on := range map[kernels.Flags]bool{
		kernels.HasNodata:    m.HasNodata,
		kernels.Symmetric:    m.Symmetric,
		kernels.Uncounted:    m.Uncounted,
		kernels.Reserve:      m.Reserve,
		kernels.Truncate:     m.Truncate,
		kernels.ToInfinity:   m.OverflowToInfinity,
		kernels.CountInexact: m.CountInexact,
		kernels.Identity:     m.Scale == kernel.Identity,
		kernels.PacksExactly: m.PacksExactly(),
	} {
		if on {
			set |= flag
		}
	}
	return set
}
