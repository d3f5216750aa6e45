package gpu

import (
	"cmp"
	"math/rand/v2"
	"testing"

	"github.com/imgconv/imgconv/internal/kernel"
	"github.com/imgconv/imgconv/internal/kernel/kerneltest"
	"github.com/imgconv/imgconv/internal/sample"
)

// benchSamples is far more than any cache holds, in a buffer that any device allows.
func benchSamples(program *kernel.Program) int { return min(96<<20, capacity(program, 768<<20)) }

// eachProgram runs bench on the main programs of one step. The first is a plain
// copy, for scale.
func eachProgram(b *testing.B, bench func(*testing.B, *compiled)) {
	onEveryDevice(b, func(b *testing.B, gpu *backend) {
		run := func(name string, program *kernel.Program) {
			b.Run(name, func(b *testing.B) { bench(b, mustCompile(b, gpu, program)) })
		}
		for _, types := range [][2]sample.Type{
			{sample.F16, sample.F16}, {sample.I16, sample.F16}, {sample.U16, sample.F16}, {sample.F32, sample.F16},
			{sample.F16, sample.F32}, {sample.F16, sample.U16}, {sample.U16, sample.F32},
			{sample.U16, sample.Unit16}, {sample.F32, sample.Unit16}, {sample.Unit16, sample.U16},
		} {
			run(types[0].String()+"-"+types[1].String(), kernel.Single(kerneltest.Plain(types[0], types[1])))
		}
		run("frexp-f32", kernel.FrexpProgram(sample.F32))
		run("frexp-f64", kernel.FrexpProgram(sample.F64))
		run("cbrt", kernel.CbrtProgram())
	})
}

// fill writes noise over an integer type's range, or else over 0..1.
func fill(lane []byte, t sample.Type) {
	lo, hi := t.Limits()
	if t.Float() {
		lo, hi = 0, 1
	}
	random := rand.New(rand.NewPCG(1, 2))
	filled := t.Size() << 16
	for i := 0; i < filled; i += t.Size() {
		t.Store(lane[i:], t.Round(lo+(hi-lo)*random.Float64()))
	}
	for filled < len(lane) {
		filled += copy(lane[filled:], lane[:filled])
	}
}

func must(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

// BenchmarkResident gives the bytes read and written in device memory.
func BenchmarkResident(b *testing.B) {
	const launches = 20 // for each wait
	eachProgram(b, func(b *testing.B, k *compiled) {
		at := newLayout(k.program, benchSamples(k.program))
		slot, err := k.backend.ring.device.NewQueue(at.downloadEnd)
		must(b, err)
		defer func() { must(b, slot.Close()) }()
		fill(slot.Staging()[:at.counters], k.program.Lanes[0])
		must(b, cmp.Or(k.enqueue(slot, at), slot.Wait()))

		b.SetBytes(launches * int64(at.samples*sampleBytes(k.program)))
		for b.Loop() {
			for range launches {
				must(b, k.launches[0].enqueue(slot, at))
			}
			must(b, slot.Wait())
		}
	})
}

// BenchmarkHostToHost gives the bytes sent and received, from ordinary memory.
func BenchmarkHostToHost(b *testing.B) {
	eachProgram(b, func(b *testing.B, k *compiled) {
		samples := benchSamples(k.program)
		var lanes [][]byte
		for _, t := range k.program.Lanes {
			lanes = append(lanes, make([]byte, samples*t.Size()))
		}
		fill(lanes[0], k.program.Lanes[0])
		var counts kernel.Counts
		must(b, k.Run(lanes, &counts))

		b.SetBytes(int64(samples * sampleBytes(k.program)))
		for b.Loop() {
			must(b, k.Run(lanes, &counts))
		}
	})
}
