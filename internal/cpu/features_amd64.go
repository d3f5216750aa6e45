package cpu

import "golang.org/x/sys/cpu"

const f16c = 1 << 29 // which x/sys/cpu does not report

var (
	hasAVX2   = cpu.X86.HasAVX2 && cpu.X86.HasFMA && features()&f16c != 0
	hasAVX512 = hasAVX2 && cpu.X86.HasAVX512F && cpu.X86.HasAVX512BW && cpu.X86.HasAVX512DQ && cpu.X86.HasAVX512VL
)
