package pipeline

import (
	"math"
	"slices"

	"github.com/imgconv/imgconv/convert/internal/plan"
	"github.com/imgconv/imgconv/internal/buffer"
	"github.com/imgconv/imgconv/internal/kernel"
	"github.com/imgconv/imgconv/internal/picture"
	"github.com/imgconv/imgconv/internal/sample"
)

// Kernels is a plan compiled for a backend.
type Kernels struct {
	byChannel, uniform kernel.Kernel
	inputs             []plan.Input
	pictureChannels    []plan.PictureChannel
	outputRowBytes     int
}

// Compile prepares a plan for any number of pages.
func Compile(backend kernel.Backend, p *plan.Plan) (k *Kernels, err error) {
	k = &Kernels{inputs: p.Inputs, pictureChannels: p.PictureChannels(), outputRowBytes: p.Header.RowBytes()}
	if p.Uniform != nil {
		if k.uniform, err = backend.Compile(p.Uniform); err != nil {
			return nil, err
		}
	}
	k.byChannel, err = backend.Compile(p.Program)
	return k, err
}

// Grain is how many samples the backend likes to get at once.
func (k *Kernels) Grain() int { return k.byChannel.Grain() }

// A transfer feeds bands of any layout to a kernel, which takes dense lanes.
type transfer struct {
	*Kernels
	in, out   stage
	lanes     [][]byte
	constants map[uint32][]float32 // by their bits
}

func newTransfer(k *Kernels, memory *buffer.Set) *transfer {
	return &transfer{Kernels: k, in: stage{memory: memory}, out: stage{memory: memory}, constants: map[uint32][]float32{}}
}

func (t *transfer) run(dst, src picture.Band, counts *kernel.Counts) error {
	k, inputs := t.byChannel, t.inputs
	if t.uniform != nil && interleaved(&dst) && interleaved(&src) {
		k, inputs = t.uniform, inputs[:1]
		dst, src = t.out.flatten(dst), t.in.flatten(src)
	}
	shape := blockShape(&src, k.Grain()/len(inputs))
	for y := 0; y < src.Rows; y += shape.rows {
		for x := 0; x < src.Width; x += shape.width {
			b := block{x, y, min(shape.width, src.Width-x), min(shape.rows, src.Rows-y)}
			t.lanes = append(t.inputLanes(&src, b, inputs), t.out.place(&dst, b)...)
			if err := k.Run(t.lanes, counts); err != nil {
				return err
			}
			t.out.scatter(&dst, b)
		}
	}
	return nil
}

func (t *transfer) inputLanes(src *picture.Band, b block, inputs []plan.Input) [][]byte {
	lanes, channels := t.lanes[:0], t.in.gather(src, b, inputs)
	for _, input := range inputs {
		if input.Channel >= 0 {
			lanes = append(lanes, channels[input.Channel])
			continue
		}
		n, key := b.width*b.rows, math.Float32bits(input.Constant)
		if len(t.constants[key]) < n {
			t.constants[key] = slices.Repeat([]float32{input.Constant}, n)
		}
		lanes = append(lanes, sample.Bytes(t.constants[key][:n]))
	}
	return lanes
}

// A block is the part of a band that a kernel takes at once: whole rows, or a
// part of one.
type block struct{ x, y, width, rows int }

// blockShape gives blocks of about that many pixels. A planar row is a lane as it
// stands, so it goes alone where a call costs less than copying it.
func blockShape(band *picture.Band, pixels int) block {
	const vector, cheapCall, worthACall = 64, 1 << 14, 128
	pixels = max(pixels/vector, 1) * vector
	if 2*band.Width > pixels || pixels <= cheapCall && band.Width >= worthACall {
		return block{width: pixels, rows: 1}
	}
	return block{width: band.Width, rows: pixels / band.Width}
}
