package pipeline

import (
	"github.com/imgconv/imgconv/convert/internal/plan"
	"github.com/imgconv/imgconv/internal/buffer"
	"github.com/imgconv/imgconv/internal/kernel"
	"github.com/imgconv/imgconv/internal/picture"
)

// Kernels is a plan compiled for a backend.
type Kernels struct {
	byChannel, uniform kernel.Kernel
	sources            []int
	outputRowBytes     int
}

// Compile prepares a plan for any number of pages.
func Compile(backend kernel.Backend, p *plan.Plan) (k *Kernels, err error) {
	k = &Kernels{sources: p.Sources, outputRowBytes: p.Header.RowBytes()}
	if p.Uniform != nil {
		if k.uniform, err = backend.Compile(p.Uniform); err != nil {
			return nil, err
		}
	}
	k.byChannel, err = backend.Compile(p.Program)
	return k, err
}

// A transfer feeds bands of any layout to a kernel, which takes dense lanes.
type transfer struct {
	*Kernels
	in, out stage
	lanes   [][]byte
}

func newTransfer(k *Kernels, memory *buffer.Set) *transfer {
	return &transfer{Kernels: k, in: stage{memory: memory}, out: stage{memory: memory}}
}

func (t *transfer) run(dst, src picture.Band, counts *kernel.Counts) error {
	k, sources := t.byChannel, t.sources
	if t.uniform != nil && interleaved(&dst) && interleaved(&src) {
		k, sources = t.uniform, sources[:1]
		dst, src = t.out.flatten(dst), t.in.flatten(src)
	}
	shape := blockShape(&src, k.Grain()/len(sources))
	for y := 0; y < src.Rows; y += shape.rows {
		for x := 0; x < src.Width; x += shape.width {
			b := block{x, y, min(shape.width, src.Width-x), min(shape.rows, src.Rows-y)}
			t.lanes = t.lanes[:0]
			planes := t.in.gather(&src, b, sources)
			for _, source := range sources {
				t.lanes = append(t.lanes, planes[source])
			}
			t.lanes = append(t.lanes, t.out.place(&dst, b)...)
			if err := k.Run(t.lanes, counts); err != nil {
				return err
			}
			t.out.scatter(&dst, b)
		}
	}
	return nil
}

// A block is the part of a band that a kernel takes at once: whole rows, or a
// part of one.
type block struct{ x, y, width, rows int }

// blockShape gives blocks of about that many pixels. A row that is worth a call
// goes alone, because a planar row is a lane as it stands.
func blockShape(band *picture.Band, pixels int) block {
	const vector = 64
	pixels = max(pixels/vector, 1) * vector
	if band.Width >= pixels/16 {
		return block{width: pixels, rows: 1}
	}
	return block{width: band.Width, rows: pixels / band.Width}
}
