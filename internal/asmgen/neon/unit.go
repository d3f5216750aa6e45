package main

import (
	"fmt"

	"github.com/imgconv/imgconv/internal/kernel"
)

// turn is how many samples a loop takes at once: a vector of the 16-bit ones.
const turn = 8

// thirdSize is the size of a sample in the lane that some routines have beside dst and src.
const thirdSize = 4

// The registers of a routine's arguments, and one to spare.
const dst, src, third, samples, operands, counts, scratch = "R0", "R1", "R2", "R3", "R4", "R5", "R6"

// A unit writes one routine of internal/cpu.
type unit struct {
	*function
	source, destination, third address // of the vector in hand
	usesThird                  bool
	counters                   [kernel.NumEvents]*vector
}

func writeRoutines(out *file) {
	const signature = "(dst, src, third *byte, n int, operands *float32, counts *uint64)"
	width, table := 0, ""
	for _, r := range routines {
		width = max(width, len(r.name))
	}
	for _, r := range routines {
		r.write(&unit{function: out.function(r.name+"NEON", signature, "is a [routine].", 48)})
		table += fmt.Sprintf("\t%-*s %sNEON,\n", width+1, r.name+":", r.name)
	}
	fmt.Fprintf(&out.stubs, "\nvar neon = routines{\n%s}\n", table)
}

func (r routine) write(u *unit) {
	u.arguments("dst", "src", "third", "n", "operands", "counts")
	u.loop("loop", samples, turn, func() {
		vectors := r.from.load(u.function, r.from.size)
		for i, x := range vectors {
			first := i * turn / len(vectors)
			u.source, u.destination = address{src, first * r.from.size}, address{dst, first * r.to.size}
			u.third = address{third, first * thirdSize}
			vectors[i] = r.body(u, x)
		}
		r.to.store(u.function, vectors)
		u.plain("ADD $%d, %s", turn*r.from.size, src)
		u.plain("ADD $%d, %s", turn*r.to.size, dst)
		if u.usesThird {
			u.plain("ADD $%d, %s", turn*thirdSize, third)
		}
	})
	u.flushCounters()
	u.end()
}

func (u *unit) operand(i int) *vector {
	return u.hoist(fmt.Sprint("operand ", i), func() *vector {
		return u.apply(dup, u.loadLow(4, address{operands, 4 * i}))
	})
}

// replace sets x to y where mask holds, and returns it.
func (u *unit) replace(x, mask, y *vector) *vector {
	u.update(bit, x, y, mask)
	return x
}

// count counts event where mask holds, which is where it is -1.
func (u *unit) count(event kernel.Event, mask *vector) {
	sums := u.hoist(fmt.Sprint("counter ", event), u.zero)
	u.counters[event] = sums
	u.update(sub.on(4), sums, sums, mask)
}

func (u *unit) flushCounters() {
	for event, sums := range u.counters {
		if sums != nil {
			at := address{counts, 8 * event}
			u.storeLow(8, u.apply(add.on(8), u.loadLow(8, at), u.apply(uaddlv, sums)), at)
		}
	}
}

// A layout moves a turn's samples between memory and vectors.
type layout struct {
	size  int
	load  func(f *function, size int) []*vector
	store func(f *function, vectors []*vector)
}

var (
	// words stay 16 bits wide.
	words   = layout{2, loadWhole, storeWhole}
	floats  = layout{4, loadWhole, storeWhole}
	doubles = layout{8, loadWhole, storeWhole}
	halves  = layout{2, loadWidened(fcvtl), storeHalves}
	// Integers are loaded as floats, and stored from the low bits of 32.
	unsigned = layout{2, loadWidened(uxtl, scvtf), storeWords}
	signed   = layout{2, loadWidened(sxtl, scvtf), nil}
	octets   = layout{1, nil, storeOctets}
)

func loadWhole(f *function, size int) (vectors []*vector) {
	for at := 0; at < turn*size; at += vectorBytes {
		vectors = append(vectors, f.load(address{src, at}))
	}
	return vectors
}

func loadWidened(widen [2]instruction, then ...instruction) func(*function, int) []*vector {
	return func(f *function, _ int) (vectors []*vector) {
		narrow := f.load(address{src, 0})
		for _, half := range widen {
			x := f.apply(half, narrow)
			for _, convert := range then {
				f.update(convert, x, x)
			}
			vectors = append(vectors, x)
		}
		return vectors
	}
}

func storeWhole(f *function, vectors []*vector) {
	for i, x := range vectors {
		f.store(x, address{dst, i * vectorBytes})
	}
}

func storeHalves(f *function, vectors []*vector) {
	narrow := f.apply(fcvtn[0], vectors[0])
	f.update(fcvtn[1], narrow, vectors[1])
	f.store(narrow, address{dst, 0})
}

func storeWords(f *function, vectors []*vector) {
	f.store(f.apply(uzp1.on(2), vectors...), address{dst, 0})
}

func storeOctets(f *function, vectors []*vector) {
	narrow := f.apply(uzp1.on(2), vectors...)
	f.storeLow(turn, f.apply(uzp1.on(1), narrow, narrow), address{dst, 0})
}
