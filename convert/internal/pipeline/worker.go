package pipeline

import (
	"context"

	"github.com/imgconv/imgconv/internal/kernel"
	"github.com/imgconv/imgconv/internal/picture"
)

type worker struct {
	*run
	decoder  picture.Decoder
	transfer *transfer
	counts   kernel.Counts
	source   picture.Band // rows decoded and not yet converted
}

// next converts one span, and reports whether there was one.
func (w *worker) next(ctx context.Context) (more bool, err error) {
	// The encoder comes first: a span that is due must never wait for one.
	encoder := w.takeEncoder()
	if encoder == nil {
		return false, nil
	}
	span, ok, err := w.start(ctx)
	if !ok || err != nil {
		return false, err
	}
	end := min((span+1)*w.span, w.height)
	for y := span * w.span; y < end; {
		if err := ctx.Err(); err != nil {
			return false, err
		}
		band := encoder.Band(w.Page, y, min(w.band, end-y))
		if err := w.fill(band, y, end); err != nil {
			return false, err
		}
		y += band.Rows
		if err := encoder.Encode(); err != nil {
			return false, err
		}
	}
	return true, w.finish(span, encoder)
}

// start claims a span and decodes its first piece, which for a sequential source
// is all of it.
func (w *worker) start(ctx context.Context) (span int, ok bool, err error) {
	if w.Reader.Access().Sequential {
		w.decoding.Lock()
		defer w.decoding.Unlock()
	}
	if span, ok = w.claim(ctx); !ok {
		return 0, false, nil
	}
	if err = w.decode(span*w.span, min((span+1)*w.span, w.height)); err != nil {
		w.fail(err) // before the next worker reads a broken stream
	}
	return span, true, err
}

// decode reads from row y to the end of its piece, or of the span.
func (w *worker) decode(y, end int) (err error) {
	block := w.Reader.Access().Rows
	w.source, err = w.decoder.Decode(y, min(y/block*block+w.piece, end)-y)
	return err
}

// fill converts the rows of band, which start at y, decoding as they are needed.
func (w *worker) fill(band picture.Band, y, end int) error {
	for done := 0; done < band.Rows; {
		if w.source.Rows == 0 {
			if err := w.decode(y+done, end); err != nil {
				return err
			}
		}
		rows := min(w.source.Rows, band.Rows-done)
		dst, src := band.Slice(done, rows), w.source.Slice(0, rows)
		if err := w.transfer.run(dst, src, &w.counts); err != nil {
			return err
		}
		if w.Black != nil {
			w.Black.see(w.Kernels.pictureChannels, &dst, &src)
		}
		w.source = w.source.Slice(rows, w.source.Rows-rows)
		done += rows
	}
	return nil
}
