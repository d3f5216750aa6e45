//go:build unix

package piz

import (
	"bytes"
	"testing"

	"github.com/imgconv/imgconv/internal/guardtest"
	"github.com/imgconv/imgconv/internal/sample"
)

func TestVectorsMatchPlainCodeWithinTheirRows(t *testing.T) {
	const mostWidth, rows = 70, 8
	pages := guardtest.New(t, 4*mostWidth*rows)
	source := noise(mixed(mostWidth, rows), wordCount)
	for i, vector := range []direction{narrow.split, narrow.join, wide.split, wide.join} {
		plain := direction{pair: vector.pair, squares: vector.squares}
		for width := 8; width <= mostWidth; width++ {
			for sampleWords := 1; sampleWords <= 2; sampleWords++ {
				transform := func(s direction, data []byte) []byte {
					p := plane{words: sample.View[uint16](data), width: width, rows: rows, sampleWords: sampleWords}
					for level := range p.levels() {
						p.transform(s, 1<<level)
					}
					return data
				}
				data := source[:2*sampleWords*width*rows]
				want := transform(plain, bytes.Clone(data))
				for place := range pages.Edges() {
					if !bytes.Equal(transform(vector, place(data)), want) {
						t.Fatalf("direction %d differs on %d samples of %d words", i, width, sampleWords)
					}
				}
			}
		}
	}
}
