package cpu

import "golang.org/x/sys/cpu"

// f16c is the CPUID bit for the half conversions, which x/sys/cpu does not report.
const f16c = 1 << 29

var (
	hasAVX2   = cpu.X86.HasAVX2 && cpu.X86.HasFMA && features()&f16c != 0
	hasAVX512 = hasAVX2 && cpu.X86.HasAVX512F && cpu.X86.HasAVX512BW && cpu.X86.HasAVX512DQ && cpu.X86.HasAVX512VL
)

// HasF16C reports whether the processor has AVX2 and the half conversions.
func HasF16C() bool { return hasAVX2 }
