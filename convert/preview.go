package convert

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/imgconv/imgconv/convert/internal/measure"
	"github.com/imgconv/imgconv/convert/internal/plan"
	"github.com/imgconv/imgconv/internal/colour"
	"github.com/imgconv/imgconv/internal/files"
	"github.com/imgconv/imgconv/internal/picture"
)

// PreviewOptions say how to show a picture.
type PreviewOptions struct {
	Exposure float64 // in stops
	// Mark paints NaN and nodata magenta, and what is clipped red or blue.
	Mark bool
}

// Preview writes a page as an 8-bit sRGB PNG. An empty output is the input's name
// with .preview.png. The result's note says how the picture is shown.
func (c *Converter) Preview(ctx context.Context, input, output string, options Options, preview PreviewOptions) (Result, error) {
	if output == "" && input != files.Standard {
		output = strings.TrimSuffix(input, filepath.Ext(input)) + ".preview.png"
	}
	r, start := Result{Input: input, Output: cmp.Or(output, files.Standard), Status: Converted, Backend: c.backend.Name()}, time.Now()
	r.Warnings, r.Err = c.view(ctx, options, []string{input}, func(ctx context.Context, viewing *viewing) error {
		if !(math.Abs(preview.Exposure) <= 200) {
			return picture.Usage(fmt.Errorf("--exposure is %g, but must be from -200 to 200", preview.Exposure))
		}
		v := &viewer{viewing: viewing, look: measure.Look{Gain: math.Exp2(preview.Exposure), Mark: preview.Mark}}
		return about(input, v.show(ctx, &r))
	})
	for i, warning := range r.Warnings { // a result names its file once
		r.Warnings[i] = strings.TrimPrefix(warning, input+": ")
	}
	if r.Elapsed = time.Since(start); r.Err != nil {
		r.Status = Failed
	}
	return r, r.Err
}

// tooBright is a median above which floats that name no space are not light.
const tooBright = 8

// A viewer decides what a page should look like.
type viewer struct {
	*viewing
	look   measure.Look
	values *plan.Plan
	shown  string
	// mayBeData is set if the space is a guess that the numbers may refute.
	mayBeData bool
}

func (v *viewer) show(ctx context.Context, r *Result) (err error) {
	if err := v.checkOnePage(); err != nil {
		return err
	}
	painter, err := v.choose(ctx)
	if err != nil {
		return err
	}
	h := &v.values.Header
	r.Notes, r.Width, r.Height, r.Channels = []string{"shown " + v.shown}, h.Width, h.Height, len(picture.RGB)
	r.InputBytes = v.sources[0].input.Size()
	r.OutputBytes, err = v.paint(ctx, r.Output, h, painter, func(writer picture.Writer) error { return v.send(ctx, writer) })
	return err
}

// send takes a fresh page to a writer.
func (v *viewer) send(ctx context.Context, writer picture.Writer) error {
	page, err := v.sources[0].page(ctx, v.firstPage)
	if err == nil {
		err = v.streamPage(ctx, v.values, page, writer)
	}
	return err
}

func (v *viewer) choose(ctx context.Context) (measure.Painter, error) {
	page, err := v.sources[0].page(ctx, v.firstPage)
	if err != nil {
		return nil, err
	}
	settings := v.plan
	v.warn(v.paths[0], page.warnings...)
	if v.values, err = plan.Preview(page.Source, settings); err != nil {
		return nil, err
	}
	h := &v.values.Header
	v.pick(h.Model())
	if slices.Equal(h.Model(), picture.CMYK) {
		v.shown = "as ideal inks"
		return v.look.Inks(), nil
	}
	var poll measure.Poll
	settings.From = v.space(page)
	if settings.From == nil || v.mayBeData {
		if err := v.send(ctx, poll.Writer(h, v.look.Channels)); err != nil {
			return nil, err
		}
	}
	if settings.From == nil || v.mayBeData && poll.Median() > tooBright {
		return v.stretch(poll.Bulk()), nil
	}
	settings.To = colour.Named("lin-rec709")
	if v.values, err = plan.Preview(page.Source, settings); err != nil {
		return nil, err
	}
	v.pick(v.values.Header.Model())
	return v.look.Light(), nil
}

// pick shows the model's channels, or the first if there is no model.
func (v *viewer) pick(model []string) {
	v.look.Channels = []int{0}
	for i, name := range model {
		v.look.Channels = append(v.look.Channels[:i], v.values.Header.Index(name))
	}
}

// space returns nil for what is data rather than a picture.
func (v *viewer) space(page *page) *colour.Space {
	h := &v.values.Header
	known := knownSpace(h, v.plan.From)
	depth, signed, _ := v.values.Code(v.look.Channels[0])
	deepGrey := len(h.Model()) == 1 && page.Format != "exr" && (depth == 0 || depth > 8)
	switch {
	case h.Model() == nil:
		return nil
	case known != nil:
		v.shown = "as " + known.Name
		return known.With(colour.Named("srgb").Primaries)
	case signed || h.Geo != nil && depth != 8 || depth == 0 && h.Nodata != nil || deepGrey || len(h.Model()) == 1 && depth > 8:
		return nil
	case depth == 0 && page.Format != "unit16":
		v.shown, v.mayBeData = "as lin-rec709, since it names no space (--from does)", page.Format != "exr" && page.Format != "hdr"
		return colour.Named("lin-rec709")
	}
	v.shown = "as srgb, since it names no space (--from does)"
	return colour.Named("srgb")
}

func (v *viewer) stretch(bulk measure.Extent) measure.Painter {
	v.shown = fmt.Sprintf("as data, black at %.6g and white at %.6g", bulk.Min, bulk.Max)
	if bulk.Diverges() && len(v.look.Channels) == 1 {
		reach := max(bulk.Max, -bulk.Min)
		v.shown = fmt.Sprintf("as data, blue at %.6g, white at 0 and orange at %.6g", -reach, reach)
	}
	return v.look.Data(bulk)
}
