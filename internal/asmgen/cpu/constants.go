package main

import (
	"math"
	"strconv"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

// constants remembers the vectors already declared as read-only data. An instruction
// can read one from memory, which saves a register.
var constants = map[[4]uint32]Mem{}

// repeated returns a constant as wide as the widest vector, filled with copies of
// pattern.
func repeated(pattern [4]uint32) Mem {
	if _, ok := constants[pattern]; !ok {
		constants[pattern] = GLOBL("constant"+strconv.Itoa(len(constants)), RODATA|NOPTR)
		for i := 0; i < 16; i += 2 {
			DATA(4*i, U64(uint64(pattern[i%4+1])<<32|uint64(pattern[i%4])))
		}
	}
	return constants[pattern]
}

// constant returns a vector in memory with these bits in every element.
func (e *emitter) constant(bits uint64) Mem {
	low, high := uint32(bits), uint32(bits>>32)
	if e.precision.bytes == 4 {
		high = low
	}
	return repeated([4]uint32{low, high, low, high})
}

func (e *emitter) number(x float32) Mem { return e.quartet(x, x, x, x) }

func (e *emitter) quartet(a, b, c, d float32) Mem {
	return repeated([4]uint32{math.Float32bits(a), math.Float32bits(b), math.Float32bits(c), math.Float32bits(d)})
}
