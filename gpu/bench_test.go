package gpu

import (
	"cmp"
	"math/rand/v2"
	"testing"

	"github.com/imgconv/imgconv/internal/kernel"
	"github.com/imgconv/imgconv/internal/kernel/kerneltest"
	"github.com/imgconv/imgconv/internal/sample"
)

// benchSamples are far more than any cache holds.
const benchSamples = 96 << 20

// eachMap runs bench on the main maps. The first is a plain copy, for scale.
func eachMap(b *testing.B, bench func(*testing.B, *compiled, kernel.Map)) {
	onEveryDevice(b, func(b *testing.B, gpu *backend) {
		for _, types := range [][2]sample.Type{
			{sample.F16, sample.F16}, {sample.I16, sample.F16}, {sample.U16, sample.F16}, {sample.F32, sample.F16},
			{sample.F16, sample.F32}, {sample.F16, sample.U16}, {sample.U16, sample.F32},
			{sample.U16, sample.Unit16}, {sample.F32, sample.Unit16}, {sample.Unit16, sample.U16},
		} {
			m := kerneltest.Plain(types[0], types[1])
			b.Run(m.From.String()+"-"+m.To.String(), func(b *testing.B) { bench(b, mustCompile(b, gpu, m), m) })
		}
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
	eachMap(b, func(b *testing.B, k *compiled, m kernel.Map) {
		at := newLayout(k.program, benchSamples)
		slot, err := k.backend.ring.device.NewQueue(at.downloadEnd)
		must(b, err)
		defer func() { must(b, slot.Close()) }()
		fill(slot.Staging()[:at.counters], m.From)
		must(b, cmp.Or(k.enqueue(slot, at), slot.Wait()))

		b.SetBytes(launches * benchSamples * int64(m.From.Size()+m.To.Size()))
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
	eachMap(b, func(b *testing.B, k *compiled, m kernel.Map) {
		lanes := [][]byte{make([]byte, benchSamples*m.From.Size()), make([]byte, benchSamples*m.To.Size())}
		fill(lanes[0], m.From)
		var counts kernel.Counts
		must(b, k.Run(lanes, &counts))

		b.SetBytes(int64(len(lanes[0]) + len(lanes[1])))
		for b.Loop() {
			must(b, k.Run(lanes, &counts))
		}
	})
}
