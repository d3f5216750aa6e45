package view

import (
	"image"

	"github.com/imgconv/imgconv/internal/buffer"
	"github.com/imgconv/imgconv/internal/picture"
)

// Relabelled presents a page under another header, of the same size and types.
func Relabelled(page picture.Reader, h *picture.Header) picture.Reader { return relabelled{page, h} }

type relabelled struct {
	picture.Reader
	header *picture.Header
}

func (r relabelled) Header() *picture.Header { return r.header }

// Display presents an EXR's display window: samples outside it are left out, and
// where it has none it is zero.
func Display(page picture.Reader) picture.Reader {
	h := *page.Header()
	if h.Windows == nil || h.Windows.Data == h.Windows.Display {
		return page
	}
	w := *h.Windows
	h.Width, h.Height, h.Windows = w.Display.Dx(), w.Display.Dy(), &picture.Windows{Data: w.Display, Display: w.Display}
	if h.Geo != nil {
		shift := w.Display.Min.Sub(w.Data.Min)
		h.Geo = moveGeo(h.Geo, placement{{1, 0, float64(shift.X)}, {0, 1, float64(shift.Y)}}, placement{{1, 0, float64(-shift.X)}, {0, 1, float64(-shift.Y)}})
	}
	return &window{relabelled{page, &h}, w}
}

type window struct {
	relabelled
	picture.Windows
}

func (w *window) NewDecoder(memory *buffer.Set) picture.Decoder {
	return &framer{w, w.Reader.NewDecoder(memory), newCanvas(w.header, memory)}
}

type framer struct {
	*window
	source picture.Decoder
	canvas canvas
}

func (f *framer) Decode(y, rows int) (picture.Band, error) {
	f.canvas.Resize(rows)
	clear(f.canvas.Data)
	wanted := image.Rect(0, y, f.header.Width, y+rows).Add(f.Display.Min)
	if held := wanted.Intersect(f.Data); !held.Empty() {
		band, err := f.source.Decode(held.Min.Y-f.Data.Min.Y, held.Dy())
		if err != nil {
			return band, err
		}
		f.canvas.paste(band, held.Min.X-f.Data.Min.X, held.Dx(), held.Min.Sub(wanted.Min))
	}
	return f.canvas.Band, nil
}

// turnWindows mirrors the data window within the display window. Only TIFF and
// the like transpose, and they have no windows.
func (t Turn) turnWindows(w picture.Windows) *picture.Windows {
	if t.ReverseRows {
		w.Data = w.Data.Add(image.Pt(0, w.Display.Min.Y+w.Display.Max.Y-w.Data.Min.Y-w.Data.Max.Y))
	}
	return &w
}
