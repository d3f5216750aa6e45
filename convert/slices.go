package convert

import (
	"errors"
	"fmt"
	"math"
	"unsafe"

	"github.com/imgconv/imgconv/internal/kernel"
	"github.com/imgconv/imgconv/internal/picture"
	"github.com/imgconv/imgconv/internal/sample"
)

// The methods here run on the converter's backend, which they give the slices as
// they are. The slices of one call have one length and do not overlap.

// Pinned makes a slice of n samples with arbitrary contents. If all the slices of
// a call are parts of such ones, a GPU reads and writes them by DMA, with no copy
// on the way. Pinning is slow, so reuse them. The slice must not be touched after
// free or [Converter.Close]. On the CPU backend it is ordinary memory.
func Pinned[T uint16 | int32 | float32 | float64](c *Converter, n int) (slice []T, free func() error, err error) {
	size := int(unsafe.Sizeof(slice[0]))
	if n < 0 || n > math.MaxInt/size {
		return nil, nil, picture.Usage(fmt.Errorf("cannot pin %d samples", n))
	}
	accelerator, ok := c.engine.Backend.(kernel.Accelerator)
	if !ok || n == 0 {
		return make([]T, n), func() error { return nil }, nil
	}
	memory, free, err := accelerator.Pin(n * size)
	return sample.View[T](memory), free, err
}

// Half sets dst to the bits of the halves that are nearest to src / 65535.
func (c *Converter) Half(dst, src []uint16) error {
	return c.apply(kernel.FromUint16(sample.F16), sample.Bytes(src), sample.Bytes(dst))
}

// Unit16 sets dst to the unit16 codes that are nearest to src / 65535.
func (c *Converter) Unit16(dst, src []uint16) error {
	return c.apply(kernel.FromUint16(sample.Unit16), sample.Bytes(src), sample.Bytes(dst))
}

// Cbrt sets dst to the cube roots of src, within 0.6 ULP.
func (c *Converter) Cbrt(dst, src []float32) error {
	return c.apply(kernel.CbrtProgram(), sample.Bytes(src), sample.Bytes(dst))
}

// Frexp32 splits each of src into a mantissa in ±[0.5, 1) and a power of two. Zero,
// infinity and NaN give themselves and 0.
func (c *Converter) Frexp32(mantissas []float32, exponents []int32, src []float32) error {
	return c.apply(kernel.FrexpProgram(sample.F32), sample.Bytes(src), sample.Bytes(mantissas), sample.Bytes(exponents))
}

// Frexp64 is [Converter.Frexp32] for float64.
func (c *Converter) Frexp64(mantissas []float64, exponents []int32, src []float64) error {
	return c.apply(kernel.FrexpProgram(sample.F64), sample.Bytes(src), sample.Bytes(mantissas), sample.Bytes(exponents))
}

func (c *Converter) apply(program *kernel.Program, lanes ...[]byte) error {
	for i, lane := range lanes {
		if len(lane)/program.Lanes[i].Size() != len(lanes[0])/program.Lanes[0].Size() {
			return picture.Usage(errors.New("the slices differ in length"))
		}
	}
	compiled, err := c.engine.Backend.Compile(program)
	if err != nil {
		return err
	}
	return compiled.Run(lanes, new(kernel.Counts))
}
