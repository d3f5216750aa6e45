// Package measure has writers that take the place of an output. They reduce a page
// to statistics, or paint it for people to look at. Their channels are all F32 or all F64.
package measure

import (
	"reflect"
	"slices"

	"github.com/imgconv/imgconv/internal/buffer"
	"github.com/imgconv/imgconv/internal/picture"
	"github.com/imgconv/imgconv/internal/sample"
)

// A reduction is a writer that reduces each band to a partial result, in parallel.
// It merges those in the order of the rows, so that sums do not depend on threads.
type reduction[Partial any] struct {
	header     *picture.Header
	reduceBand func(*floatBand) (Partial, error)
	merge      func(Partial) error
}

// A floatBand is a band as a dense lane for each channel.
type floatBand struct {
	y      int // of the first row
	lanes  [][]byte
	values [][]float64 // the same samples, widened to float64

	memory  *buffer.Set
	scratch [][]byte
}

// scratchLane returns the i-th scratch lane, with room for samples of type t.
func (r *floatBand) scratchLane(i int, t sample.Type) []byte {
	r.scratch = append(r.scratch, make([][]byte, max(0, i+1-len(r.scratch)))...)
	r.scratch[i] = r.memory.Resize(r.scratch[i], len(r.values[0])*t.Size())
	return r.scratch[i]
}

func (reduction[Partial]) Rows() int    { return 1 }
func (reduction[Partial]) Close() error { return nil }

// ExtraBytes counts the widened band, and the statistics of each band until it is merged.
func (s reduction[Partial]) ExtraBytes(bands, rows int) int {
	return 2*rows*s.header.RowBytes() + bands*len(s.header.Channels)*int(reflect.TypeFor[ChannelStatistics]().Size())
}

func (s reduction[Partial]) NewEncoder(memory *buffer.Set) picture.Encoder {
	return &reducer[Partial]{reduction: s, band: floatBand{memory: memory}}
}

// A reducer is the encoder of a reduction.
type reducer[Partial any] struct {
	reduction     reduction[Partial]
	band          floatBand
	data, widened []byte
	partials      []Partial
}

func (r *reducer[Partial]) Band(_, y, rows int) picture.Band {
	h, b := r.reduction.header, &r.band
	r.data, b.lanes, b.y = b.memory.Resize(r.data, rows*h.RowBytes()), b.lanes[:0], y
	band := picture.Band{Data: r.data, Pitch: h.RowBytes() / len(h.Channels), Width: h.Width, Rows: rows, Planes: picture.Planar(h, rows*h.Width)}
	for _, p := range band.Planes {
		b.lanes = append(b.lanes, r.data[p.Offset:][:rows*band.Pitch])
	}
	return band
}

func (r *reducer[Partial]) Encode() error {
	all, b := sample.View[float64](r.data), &r.band
	if r.reduction.header.Channels[0].Type == sample.F32 {
		r.widened = b.memory.Resize(r.widened, 2*len(r.data))
		all = sample.View[float64](r.widened)
		for i, x := range sample.View[float32](r.data) {
			all[i] = float64(x)
		}
	}
	b.values = slices.AppendSeq(b.values[:0], slices.Chunk(all, len(all)/len(b.lanes)))
	partial, err := r.reduction.reduceBand(b)
	r.partials = append(r.partials, partial)
	return err
}

func (r *reducer[Partial]) Flush() error {
	for _, partial := range r.partials {
		if err := r.reduction.merge(partial); err != nil {
			return err
		}
	}
	r.partials = r.partials[:0]
	return nil
}
