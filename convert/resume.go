package convert

import (
	"context"

	"github.com/imgconv/imgconv/internal/buffer"
	"github.com/imgconv/imgconv/internal/picture"
	"github.com/imgconv/imgconv/internal/sample"
)

// isDone reports whether path holds all of the planned output, made with the same
// options as far as its format can tell.
func (t *task) isDone(ctx context.Context, path string, want *picture.Header, options picture.WriteOptions) (done bool) {
	read := picture.ReadOptions{Raw: picture.RawOptions{Layout: options.Layout}, Unit16: want.Channels[0].Type == sample.Unit16}
	if read.Raw.Layout == "" {
		read.Raw.Layout = picture.LayoutInterleaved
	}
	pages, height := options.Pages, want.Height
	if t.format.Sniff == nil { // only its size tells, and pages follow each other like rows
		pages, height = 1, options.Pages*want.Height
		read.Raw.Width, read.Raw.Height, read.Raw.Channels, read.Raw.Type = want.Width, height, len(want.Channels), want.Channels[0].Type
	}
	_ = peek(ctx, path, read, func(format *picture.Format, source picture.Source) error { // any fault means "not done"
		if format != t.format {
			return nil
		}
		file, err := format.Open(source, read)
		if err != nil || file.Pages() != pages {
			return err
		}
		last, err := file.Page(pages - 1)
		if err != nil {
			return err
		}
		got := last.Header()
		same := got.Settings == want.Settings
		if !format.Has(picture.NotesSettings) {
			same = got.PixelBytes() == want.PixelBytes() && got.Channels[0].Type == want.Channels[0].Type
		}
		done = same && got.Width == want.Width && got.Height == height && reachesItsEnd(ctx, last)
		return nil
	})
	return done
}

// reachesItsEnd decodes the last row, and those before it if there is no other way.
func reachesItsEnd(ctx context.Context, page picture.Reader) bool {
	const bandBytes = 256 << 10
	var memory buffer.Set
	defer memory.Release()
	h, decoder := page.Header(), page.NewDecoder(&memory)
	y, rows := h.Height-1, max(bandBytes/h.RowBytes(), 1)
	if page.Access().Sequential {
		y = 0
	}
	for ; y < h.Height; y += rows {
		if _, err := decoder.Decode(y, min(rows, h.Height-y)); err != nil || ctx.Err() != nil {
			return false
		}
	}
	return true
}
