package convert

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/imgconv/imgconv/codec"
	"github.com/imgconv/imgconv/convert/internal/measure"
	"github.com/imgconv/imgconv/convert/internal/names"
	"github.com/imgconv/imgconv/internal/buffer"
	"github.com/imgconv/imgconv/internal/picture"
	"github.com/imgconv/imgconv/internal/sample"
)

// paint writes a PNG of what fill sends to the writer that it is given.
func (v *viewing) paint(
	ctx context.Context, path string, h *picture.Header, painter measure.Painter, fill func(picture.Writer) error,
) (size int64, err error) {
	format := codec.Lookup("png")
	if extension := filepath.Ext(path); extension != "" && !strings.EqualFold(extension, ".png") {
		return 0, picture.Usage(fmt.Errorf("%s: the picture is a PNG, so end its name with .png", path))
	}
	var pairs []names.Pair
	for _, input := range v.paths {
		pairs = append(pairs, names.Pair{Input: input, Output: path})
	}
	guard := newGuard(pairs, v.Options)
	if err := cmp.Or(v.strictly(v.warnings), guard.check(ctx, path), guard.checkNotAGlob(ctx, pairs[0], v.read)); err != nil {
		return 0, err
	}
	file, err := v.createFile(path)
	if err != nil {
		return 0, err
	}
	defer file.Discard()
	shown := &picture.Header{Width: h.Width, Height: h.Height, Channels: picture.NameChannels(sample.U8, len(picture.RGB), picture.RGB, -1)}
	png, err := format.Create(file, shown, picture.WriteOptions{Pages: 1, Level: 2})
	if err != nil {
		return 0, err
	}
	var memory buffer.Set
	defer memory.Release()
	if err := fill(painter.Writer(h, png, &memory)); err != nil {
		return 0, err
	}
	if err := cmp.Or(png.Close(), v.checkUnchanged()); err != nil {
		return 0, err
	}
	return file.Commit(ctx)
}
