package exr

import (
	"fmt"
	"image"
	"math/bits"

	"github.com/imgconv/imgconv/internal/picture"
)

// attributes is a header, by name.
type attributes map[string]picture.Attribute

func (all attributes) set(name, kind string, value []byte) {
	all[name] = picture.Attribute{Name: name, Type: kind, Value: value}
}

// need returns the value of an attribute that must be there, with at least size bytes.
func (all attributes) need(name, kind string, size int) ([]byte, error) {
	a, ok := all[name]
	switch {
	case !ok:
		return nil, fmt.Errorf("%w: the header has no %s", picture.ErrDamaged, name)
	case a.Type != kind || len(a.Value) < size:
		return nil, fmt.Errorf("%w: %s is a %q of %d bytes, not a %s", picture.ErrDamaged, name, a.Type, len(a.Value), kind)
	}
	return a.Value, nil
}

func (all attributes) window(name string) (image.Rectangle, error) {
	box, err := all.need(name, "box2i", 16)
	if err != nil {
		return image.Rectangle{}, err
	}
	r := image.Rectangle{Min: image.Pt(intAt(box, 0), intAt(box, 1)), Max: image.Pt(intAt(box, 2)+1, intAt(box, 3)+1)}
	if err := picture.CheckSize(int64(r.Dx()), int64(r.Dy()), 1, 1); err != nil {
		return r, fmt.Errorf("%s: %w", name, err)
	}
	return r, nil
}

// A part is one picture of a file.
type part struct {
	attributes
	tiled, deep bool
	chunks      int // in its table, over all levels
	tableAt     int64
}

// newPart learns only what it takes to find the other parts, so that one which
// cannot be read does not stand in their way.
func newPart(list []picture.Attribute, flags int) (*part, error) {
	p := &part{attributes: attributes{}, tiled: flags&flagTiled != 0, deep: flags&flagDeep != 0}
	for _, a := range list {
		p.attributes[a.Name] = a
	}
	if flags&flagMultiPart == 0 {
		if p.deep {
			return p, nil
		}
		l, err := p.layout()
		p.chunks = l.chunks()
		return p, err
	}
	kind, err := p.need("type", "string", 0)
	if err != nil {
		return nil, err
	}
	p.tiled = string(kind) == "tiledimage" || string(kind) == "deeptile"
	p.deep = string(kind) == "deepscanline" || string(kind) == "deeptile"
	count, err := p.need("chunkCount", "int", 4)
	if err != nil {
		return nil, err
	}
	p.chunks = int(le.Uint32(count))
	return p, nil
}

// A layout is how a part is cut into chunks. Scanlines are tiles as wide as the picture.
type layout struct {
	method  method
	data    image.Rectangle
	tile    image.Point
	levels  int
	roundUp bool // the sides of smaller levels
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

// chunks counts those of every level.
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

// sumLevels adds up the levels that take a side down to one pixel.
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

// levelCount includes the full-size level.
func (l layout) levelCount() int {
	switch l.levels {
	case mipmap:
		return l.levelsOf(max(l.data.Dx(), l.data.Dy()))
	case ripmap:
		return l.levelsOf(l.data.Dx()) * l.levelsOf(l.data.Dy())
	}
	return 1
}
