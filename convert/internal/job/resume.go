package job

import (
	"context"
	"image"
	"slices"

	"github.com/imgconv/imgconv/convert/internal/overwrite"
	"github.com/imgconv/imgconv/convert/internal/stage"
	"github.com/imgconv/imgconv/internal/files"
	"github.com/imgconv/imgconv/internal/picture"
	"github.com/imgconv/imgconv/internal/sample"
)

// isDone reports whether path holds all of the planned output, made with the same
// options as far as its format can tell. want describes the last page.
func (v *conversion) isDone(ctx context.Context, path string, want *picture.Header, options picture.WriteOptions) (done bool) {
	request, target := v.common.Request, v.common.Target.Format
	isNewer := func(input string) bool { return !isUpToDate(path, input) }
	if request.Update && (isNewer(v.job.Names.Input) || slices.ContainsFunc(v.job.Stack, isNewer)) {
		return false
	}
	read := picture.ReadOptions{Raw: picture.RawOptions{Layout: options.Layout}, Unit16: want.Channels[0].Type == sample.Unit16}
	if read.Raw.Layout == "" {
		read.Raw.Layout = picture.LayoutInterleaved
	}
	pages, height := options.Pages, want.Height
	if target.Sniff == nil { // a file with no header is judged by its size, as one tall page
		pages, height = 1, options.Pages*want.Height
		read.Raw.Width, read.Raw.Height, read.Raw.Channels, read.Raw.Type = want.Width, height, len(want.Channels), want.Channels[0].Type
	}
	_ = overwrite.Peek(ctx, path, read, func(format *picture.Format, source picture.Source) error { // any fault means "not done"
		if format.Name != target.Name {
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
		if done = v.sameSettings(got, want) && got.Width == want.Width && got.Height == height; request.Verify {
			done = done && decodesWhole(ctx, file)
		} else {
			done = done && decodesFrom(ctx, last, height-1) && decodesLevels(ctx, file, pages-1, max(got.Levels, 1), got.Levels)
		}
		return nil
	})
	if done && !request.DryRun {
		files.Tidy(path)
	}
	return done
}

// sameSettings goes by the fingerprint, or by how the samples are stored if there is none.
func (v *conversion) sameSettings(got, want *picture.Header) bool {
	format := v.common.Target.Format
	if format.Has(picture.StoresFingerprint) && (got.Fingerprint != want.Fingerprint || !v.job.Settings.NoRecord) {
		return got.Fingerprint == want.Fingerprint
	}
	first, pixelBytes := want.Channels[0].Type, want.PixelBytes()
	if format.Name == "ktx2" && len(want.Channels) == len(picture.RGB) { // its writer adds an alpha
		pixelBytes += first.Size()
	}
	smallerLevels := len(want.Tiling.LevelsOf(image.Pt(want.Width, want.Height))) - 1
	return got.PixelBytes() == pixelBytes && got.Channels[0].Type == first && got.Levels == smallerLevels
}

// isUpToDate is false for a stream, which has no age.
func isUpToDate(output, input string) bool {
	made, source := overwrite.Existing(output), overwrite.Existing(input)
	return made != nil && source != nil && !made.ModTime().Before(source.ModTime())
}

func decodesWhole(ctx context.Context, file picture.File) bool {
	for index := range file.Pages() {
		page, err := file.Page(index)
		if err != nil || !decodesFrom(ctx, page, 0) || !decodesLevels(ctx, file, index, 1, page.Header().Levels) {
			return false
		}
	}
	return true
}

// decodesLevels decodes the smaller levels of a page from first to last.
func decodesLevels(ctx context.Context, file picture.File, page, first, last int) bool {
	for level := first; level <= last; level++ {
		if reader, err := file.(picture.LevelledFile).Level(page, level); err != nil || !decodesFrom(ctx, reader, 0) {
			return false
		}
	}
	return true
}

// decodesFrom decodes the rows from y on, and those before if there is no other way.
func decodesFrom(ctx context.Context, page picture.Reader, y int) bool {
	if page.Access().Sequential {
		y = 0
	}
	return stage.EachBand(ctx, page, y, func(picture.Band) error { return nil }) == nil
}
