package tiff

import (
	"slices"

	"github.com/imgconv/imgconv/internal/buffer"
	"github.com/imgconv/imgconv/internal/chunk"
	"github.com/imgconv/imgconv/internal/compress/predict"
)

// A restorer turns decompressed rows of a chunk into whole little-endian samples. It adds
// what a [chunk.Coding] cannot describe: packed samples, and chunks that are left out.
type restorer struct {
	page    *page
	decoder *chunk.BlockDecoder
	memory  *buffer.Set
	scratch []byte // one packed row
}

func newRestorer(p *page, memory *buffer.Set) restorer {
	return restorer{page: p, decoder: chunk.NewBlockDecoder(&p.coding, memory), memory: memory}
}

// decode fills dst with rows of a chunk. It calls read for their decompressed bytes.
func (r *restorer) decode(dst []byte, index int, read func(stored []byte) error) error {
	if r.page.leftOut(index) {
		r.page.fillLeftOut(dst)
		return nil
	}
	if err := read(r.page.storedPart(dst)); err != nil {
		return err
	}
	r.restore(dst)
	return nil
}

// restore works in place, on rows whose stored bytes are at the start of their memory.
func (r *restorer) restore(rows []byte) {
	p := r.page
	if !p.packed() {
		r.decoder.RestoreRows(rows, p.grid.ChunkWidth)
		return
	}
	stored, pitch := p.storedRowBytes(), p.blockRowBytes()
	r.scratch = r.memory.Resize(r.scratch, stored+chunk.UnpackSlack)
	// Going from the last row to the first, no row overwrites one that is still packed.
	for y := len(rows)/pitch - 1; y >= 0; y-- {
		packed, row := rows[y*stored:][:stored], rows[y*pitch:][:pitch]
		if p.predictor == predictorFloat {
			chunk.UndoFloatPredictor(packed, r.scratch[:stored], p.samples, p.depth/8)
		} else if p.coding.BigEndian && p.sampleType().Float() {
			for float24 := range slices.Chunk(packed, 3) {
				slices.Reverse(float24)
			}
		}
		copy(r.scratch, packed)
		chunk.Unpack(row, r.scratch, p.sampleType(), p.depth)
		if p.predictor == predictorHorizontal {
			predict.Accumulate(row, p.sampleSize, p.pixelBytes())
			wrapSums(row, p.sampleSize, p.depth)
		}
	}
}

// wrapSums clears the bits above the depth, into which undoing the predictor may have carried.
func wrapSums(samples []byte, size, depth int) {
	keep := uint64(1)<<depth - 1
	for i := range samples {
		samples[i] &= byte(keep >> (i % size * 8))
	}
}
