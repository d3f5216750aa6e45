package analysis

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/imgconv/imgconv/codec"
	"github.com/imgconv/imgconv/convert/internal/measure"
	"github.com/imgconv/imgconv/convert/internal/names"
	"github.com/imgconv/imgconv/convert/internal/overwrite"
	"github.com/imgconv/imgconv/internal/picture"
	"github.com/imgconv/imgconv/internal/sample"
)

// checkOnePage refuses several pages for a command that writes a PNG.
func (s *session) checkOnePage() error {
	if s.request.Pages.Stack() {
		return picture.Usage(errors.New("a PNG shows one page: give --pages N"))
	}
	return nil
}

// writePNG paints a picture into a file. It calls fill with a writer for the picture's rows.
func (s *session) writePNG(
	ctx context.Context, path string, h *picture.Header, painter measure.Painter, fill func(picture.Writer) error,
) (size int64, err error) {
	format := codec.Lookup("png")
	if extension := filepath.Ext(path); extension != "" && !slices.Contains(format.Extensions, strings.ToLower(extension)) {
		return 0, picture.Usage(fmt.Errorf("%s: the picture is a PNG, so end its name with .png", path))
	}
	var pairs []names.Pair
	for _, input := range s.files {
		pairs = append(pairs, names.Pair{Input: input.Name, Output: path})
	}
	guard := overwrite.NewGuard(pairs, s.request)
	if err := cmp.Or(s.request.StrictError(s.warnings), guard.Check(ctx, path), guard.CheckNotAGlob(ctx, pairs[0])); err != nil || s.request.DryRun {
		return 0, err
	}
	file, err := guard.Create(path)
	if err != nil {
		return 0, err
	}
	defer file.Discard()
	shown := &picture.Header{Width: h.Width, Height: h.Height, Channels: picture.NameChannels(sample.U8, len(picture.RGB), picture.RGB, -1)}
	png, err := format.Create(file, shown, picture.WriteOptions{Pages: 1, Level: 2})
	if err != nil {
		return 0, err
	}
	if err := fill(painter.Writer(h, png)); err != nil {
		return 0, err
	}
	if err := cmp.Or(png.Close(), s.checkUnchanged()); err != nil {
		return 0, err
	}
	return file.Commit(ctx)
}
