package engine

import (
	"github.com/imgconv/imgconv/internal/buffer"
	"github.com/imgconv/imgconv/internal/picture"
)

// discard is the writer of a conversion that is run only for its counts.
type discard struct{ header *picture.Header }

func (discard) Rows() int    { return 1 }
func (discard) Close() error { return nil }

func (d discard) NewEncoder(memory *buffer.Set) picture.Encoder {
	return &discarder{picture.NewCanvas(d.header, picture.Planar(d.header, d.header.Width), memory)}
}

type discarder struct{ canvas picture.Canvas }

func (d *discarder) Band(_, _, rows int) picture.Band {
	d.canvas.Resize(rows)
	return d.canvas.Band
}

func (*discarder) Encode() error { return nil }
func (*discarder) Flush() error  { return nil }
