package chunk

import (
	"math/rand/v2"
	"testing"

	"github.com/imgconv/imgconv/internal/buffer"
	"github.com/imgconv/imgconv/internal/compress/block"
	"github.com/imgconv/imgconv/internal/picture"
	"github.com/imgconv/imgconv/internal/sample"
)

// A pattern is a page of two channels whose blocks are computed, and counted.
type pattern struct {
	Source
	grid   Grid
	coding Coding
	loads  int
}

func patterns() []*pattern {
	two := []block.Channel{{Type: sample.U8}, {Type: sample.U8}}
	tiles := Grid{Width: 37, Height: 50, ChunkWidth: 16, ChunkHeight: 8, Planes: 1}
	padded, planar := tiles, tiles
	padded.Padded, planar.Planes = true, 2
	return []*pattern{
		{grid: tiles, coding: Coding{Layout: ByChannel, Channels: two}},
		{grid: padded, coding: Coding{Channels: two}},
		{grid: planar, coding: Coding{Channels: two[:1]}},
	}
}

func value(channel, x, y int) byte { return byte(101*channel + x + 41*y) }

func (p *pattern) Grid() Grid      { return p.grid }
func (p *pattern) Coding() *Coding { return &p.coding }

func (p *pattern) Load(dst []byte, index, _ int) error {
	p.loads++
	a := p.grid.Address(index)
	size := p.grid.BlockSize(a)
	for c, plane := range p.coding.Planes(size.X) {
		for i := range size.X * size.Y {
			x, y := i%size.X, i/size.X
			dst[y*len(dst)/size.Y+plane.Offset+x*plane.Step] = value(a.Plane+c, a.Column*p.grid.ChunkWidth+x, a.Row*p.grid.ChunkHeight+y)
		}
	}
	return nil
}

func checkRequest(t *testing.T, cache picture.Decoder, left, right, top, rows int) {
	t.Helper()
	band, err := cache.Decode(top, rows)
	if err != nil || band.Width != right-left || band.Rows != rows {
		t.Fatalf("got %dx%d pixels (%v)", band.Width, band.Rows, err)
	}
	for i := range 2 * band.Width * rows {
		if c, x, y := i%2, i/2%band.Width, i/2/band.Width; band.At(c, x, y)[0] != value(c, left+x, top+y) {
			t.Fatalf("channel %d is wrong at %d, %d", c, left+x, top+y)
		}
	}
}

func TestOverlappingRequestsLoadEachChunkOnce(t *testing.T) {
	for _, upward := range []bool{false, true} {
		for _, p := range patterns() {
			cache := NewCache(p, p, new(buffer.Set))
			for y := 0; y <= 39; y += 3 {
				top := y
				if upward {
					top = 39 - y
				}
				checkRequest(t, cache, 0, p.grid.Width, top, 11)
			}
			if p.loads != p.grid.Count() {
				t.Errorf("%+v, upward %v: %d loads of %d chunks", p.grid, upward, p.loads, p.grid.Count())
			}
		}
	}
}

func TestACropLoadsOnlyTheChunksThatItTouches(t *testing.T) {
	for _, p := range patterns() {
		cache := NewCache(p, p, new(buffer.Set))
		cache.SetColumns(18, 30)
		if checkRequest(t, cache, 18, 30, 7, 2); p.loads != 2*p.grid.Planes {
			t.Errorf("%+v: %d loads", p.grid, p.loads)
		}
	}
}

func TestRandomRequests(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, p := range patterns() {
		cache := NewCache(p, p, new(buffer.Set))
		for range 30 {
			left := random.IntN(p.grid.Width)
			right := left + 1 + random.IntN(p.grid.Width-left)
			cache.SetColumns(left, right)
			for range 20 {
				top := random.IntN(p.grid.Height)
				checkRequest(t, cache, left, right, top, 1+random.IntN(p.grid.Height-top))
			}
		}
	}
}
