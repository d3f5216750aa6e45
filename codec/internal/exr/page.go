package exr

import (
	"fmt"
	"strings"

	"github.com/imgconv/imgconv/codec/internal/exr/block"
	"github.com/imgconv/imgconv/codec/internal/exr/dwa"
	"github.com/imgconv/imgconv/internal/picture"
	"github.com/imgconv/imgconv/internal/sample"
)

// A page is a part that has been found readable.
type page struct {
	*file
	*part
	layout
	index  int
	header picture.Header
	stored []block.Channel // in the file's order
	planes []picture.Plane
}

func (f *file) Page(index int) (picture.Reader, error) {
	p := &page{file: f, part: f.parts[index], index: index}
	if p.deep {
		return nil, fmt.Errorf("%w: a deep EXR, with several samples to a pixel; flatten it first", picture.ErrUnsupported)
	}
	var err error
	if p.layout, err = p.part.layout(); err != nil {
		return nil, err
	}
	if err := p.readHeader(); err != nil {
		return nil, err
	}
	if err := p.checkSize(); err != nil {
		return nil, err
	}
	p.planes = rowPlanes(&p.header)
	return p, nil
}

func (p *page) Header() *picture.Header { return &p.header }
func (p *page) Access() picture.Access  { return picture.Access{Rows: min(p.tile.Y, p.header.Height)} }

func (p *page) readHeader() error {
	list, err := p.need("channels", "chlist", 1)
	if err != nil {
		return err
	}
	if p.stored, err = decodeChannels(list); err != nil {
		return err
	}
	display, err := p.window("displayWindow")
	if err != nil {
		return err
	}
	h := &p.header
	*h = picture.Header{Width: p.data.Dx(), Height: p.data.Dy(), Storage: p.storage(), Metadata: decodeMetadata(p.attributes)}
	h.Levels = p.levelCount() - 1
	h.Windows = &picture.Windows{Data: p.data, Display: display}
	for _, c := range p.stored {
		h.Channels = append(h.Channels, picture.Channel{Name: c.Name, Type: c.Type, ID: c.Type == sample.U32, PerceptuallyLinear: c.Linear})
	}
	sortChannels(h)
	h.Warnings = p.warnOfDWAOrder()
	if h.Index(picture.AlphaName) >= 0 {
		h.Alpha = picture.Premultiplied
	}
	return nil
}

func (p *page) warnOfDWAOrder() []string {
	if !strings.HasPrefix(p.layout.method.name, "dwa") {
		return nil
	}
	layers := dwa.DisputedLayers(p.stored)
	if layers == nil {
		return nil
	}
	if layers[0] == "" {
		layers[0] = "RGB"
	}
	return []string{fmt.Sprintf("if OpenEXR before 3.3 wrote this file, the DWA layers %q are read in each other's places: check them", layers)}
}

// checkSize refuses, before memory is taken, a picture that is over a limit or
// that the file is too small to hold.
func (p *page) checkSize() error {
	h := &p.header
	if err := picture.CheckSize(int64(h.Width), int64(h.Height), int64(len(h.Channels)), 1); err != nil {
		return err
	}
	if err := picture.CheckSize(int64(h.Width), int64(h.Height), 1, int64(h.PixelBytes())); err != nil {
		return err
	}
	if size := p.Access().Rows * h.RowBytes(); size > picture.MaxTileBytes {
		return fmt.Errorf("%w: %d bytes in rows that are stored together, and the limit is %d", picture.ErrLimit, size, picture.MaxTileBytes)
	}
	if want := p.layout.chunks(); p.part.chunks != want {
		return fmt.Errorf("%w: chunkCount is %d, and the picture has %d chunks", picture.ErrDamaged, p.part.chunks, want)
	}
	if size := int64(h.Height) * int64(h.RowBytes()); size/p.layout.method.ratio > p.source.Size()-p.tableAt {
		return fmt.Errorf("%w: the file is cut short: its %d bytes cannot hold %dx%d pixels",
			picture.ErrDamaged, p.source.Size(), h.Width, h.Height)
	}
	return picture.CheckExtent(p.source, p.tableAt, p.chunksAt-p.tableAt)
}

func (p *page) storage() string {
	text := p.layout.method.name + ", scanlines"
	if p.tiled {
		text = fmt.Sprintf("%s, tiles of %dx%d", p.layout.method.name, p.tile.X, p.tile.Y)
	}
	text += map[int]string{mipmap: ", mipmap", ripmap: ", ripmap"}[p.levels]
	return text + map[string]string{"\x01": ", bottom row first", "\x02": ", in any order"}[string(p.attributes["lineOrder"].Value)]
}
