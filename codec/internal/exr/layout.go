package exr

import (
	"fmt"
	"image"
	"math/bits"

	"github.com/imgconv/imgconv/internal/picture"
)

// A layout is how a part is cut into chunks. Scanlines are tiles as wide as the picture.
type layout struct {
	method  method
	data    image.Rectangle
	tile    image.Point
	levels  int
	roundUp bool // whether halving an odd side rounds up
}

// The kinds of levels, where there is more than one.
const (
	mipmap = iota + 1
	ripmap
)

func (p *part) layout() (l layout, err error) {
	if l.method, err = p.method(); err != nil {
		return layout{}, err
	}
	if l.data, err = p.window("dataWindow"); err != nil {
		return layout{}, err
	}
	if !p.tiled {
		l.tile = image.Pt(l.data.Dx(), l.method.rows)
		return l, nil
	}
	tiles, err := p.need("tiles", "tiledesc", 9)
	if err != nil {
		return layout{}, err
	}
	mode := int(tiles[8])
	l.tile, l.levels, l.roundUp = image.Pt(intAt(tiles, 0), intAt(tiles, 1)), mode&15, mode>>4 == 1
	if l.tile.X < 1 || l.tile.Y < 1 || l.levels > ripmap || mode>>4 > 1 {
		return layout{}, fmt.Errorf("%w: tiles of %dx%d in mode %#x", picture.ErrDamaged, l.tile.X, l.tile.Y, mode)
	}
	return l, nil
}

func (p *part) method() (method, error) {
	value, err := p.need("compression", "compression", 1)
	switch {
	case err != nil:
		return method{}, err
	case int(value[0]) < len(methods):
		return methods[value[0]], nil
	case value[0] <= lastHTJ2K:
		return method{}, fmt.Errorf("%w: HTJ2K compression", picture.ErrUnsupported)
	}
	return method{}, fmt.Errorf("%w: EXR compression %d", picture.ErrUnsupported, value[0])
}

// chunks counts the chunks of all levels.
func (l layout) chunks() int {
	if l.data.Empty() {
		return 0
	}
	width, height := l.data.Dx(), l.data.Dy()
	across := func(level int) int { return ceilDiv(l.shrink(width, level), l.tile.X) }
	down := func(level int) int { return ceilDiv(l.shrink(height, level), l.tile.Y) }
	switch l.levels {
	case mipmap:
		return l.sumLevels(max(width, height), func(level int) int { return across(level) * down(level) })
	case ripmap:
		return l.sumLevels(width, across) * l.sumLevels(height, down)
	}
	return across(0) * down(0)
}

func (l layout) shrink(side, level int) int {
	if l.roundUp {
		return ceilDiv(side, 1<<level)
	}
	return max(side>>level, 1)
}

// sumLevels adds up count for each level, as a side is halved down to one pixel.
func (l layout) sumLevels(side int, count func(level int) int) (sum int) {
	for level := range l.levelsOf(side) {
		sum += count(level)
	}
	return sum
}

// levelsOf counts the sizes that a side has on its way down to one pixel.
func (l layout) levelsOf(side int) int {
	if l.roundUp {
		return bits.Len(uint(side-1)) + 1
	}
	return bits.Len(uint(side))
}

// levelCount is the number of levels, including the full-size one.
func (l layout) levelCount() int {
	switch l.levels {
	case mipmap:
		return l.levelsOf(max(l.data.Dx(), l.data.Dy()))
	case ripmap:
		return l.levelsOf(l.data.Dx()) * l.levelsOf(l.data.Dy())
	}
	return 1
}
