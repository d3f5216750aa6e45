package job

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"slices"

	"github.com/imgconv/imgconv/convert/internal/loss"
	"github.com/imgconv/imgconv/convert/internal/plan"
	"github.com/imgconv/imgconv/convert/internal/source"
	"github.com/imgconv/imgconv/internal/picture"
)

// An output is a file to be written, and the pages of the input that go into it.
type output struct {
	path  string
	pages []int
	// stack is set if the file is a stack, even if it has only one page.
	stack bool
	// first is kept from planning if the job has only one output, so that the
	// commonest job plans once.
	first *plannedPage
	// parts has every page's header, if there are several and the format lets them differ.
	parts     []*picture.Header
	partNames map[string]bool
}

type plannedPage struct {
	page *source.Page
	plan *plan.Plan
}

func (v *conversion) planPage(page *source.Page) (*plannedPage, error) {
	settings := v.job.Settings
	settings.Lossy = v.common.Target.Write.Lossy()
	p, err := plan.Conversion(page.Source, v.common.Target.Format, settings)
	return &plannedPage{page, p}, err
}

// planOutputs divides the pages among files, and plans every one of them, so that
// no file is created for a job that the headers show cannot be done.
func (v *conversion) planOutputs(ctx context.Context) ([]output, error) {
	outputs, err := v.nameOutputs(ctx)
	for i := 0; i < len(outputs) && err == nil; i++ {
		var first *plannedPage
		err = v.file.EachPage(outputs[i].pages, func(page *source.Page) error {
			planned, err := v.planPage(page)
			if err != nil {
				return err
			}
			if first = cmp.Or(first, planned); len(outputs[i].pages) > 1 && v.common.Target.Format.Has(picture.HasParts) {
				err = outputs[i].addPart(&planned.plan.Header)
			} else if !sameShape(&planned.plan.Header, &first.plan.Header) {
				err = v.shapeError(first.page)
			} else if v.common.Target.Format.Has(picture.Georeferences) {
				v.warn(loss.Of(loss.Unwritten, overruledByFirst(&planned.plan.Header, &first.plan.Header))...)
			}
			v.warn(loss.Of(loss.Unread, planned.plan.ReadWarnings)...)
			return cmp.Or(err, v.strictError())
		})
		if len(outputs) == 1 {
			outputs[i].first = first
		}
	}
	return outputs, err
}

func (v *conversion) nameOutputs(ctx context.Context) (outputs []output, err error) {
	c, pages := v.common, v.file.Selected
	if pattern, numbered := v.job.Names.PagePattern(); numbered && c.NumbersPages {
		for i, page := range pages {
			if err := c.Guard.Check(ctx, pattern.Name(page)); err != nil {
				return nil, err
			}
			outputs = append(outputs, output{path: pattern.Name(page), pages: pages[i : i+1]})
		}
		return outputs, nil
	}
	if len(pages) > 1 && !c.Target.Format.Has(picture.Stacks|picture.HasParts) {
		return nil, picture.Usage(fmt.Errorf("%s output holds one page: put #### in its name for numbered files", c.Target.Format.Name))
	}
	return []output{{path: v.job.Names.Output, pages: pages, stack: v.job.Stack != nil || c.Request.Pages.Stack()}}, nil
}

// shapeError is that of a page that cannot be stacked on the first.
func (v *conversion) shapeError(first *source.Page) error {
	const differs = "its size, channels, sample type, alpha or nodata are not those of"
	if v.job.Stack != nil {
		return fmt.Errorf("%s %s", differs, v.job.Stack[0])
	}
	return fmt.Errorf("%s page %d: put #### in the output's name for numbered files", differs, first.Index)
}

// sameShape reports whether two pages can be slices of one stack, which has one
// kind of alpha and one nodata value.
func sameShape(a, b *picture.Header) bool {
	if a.Nodata != nil && b.Nodata != nil && cmp.Compare(*a.Nodata, *b.Nodata) != 0 {
		return false
	}
	return a.Width == b.Width && a.Height == b.Height && a.Alpha == b.Alpha && slices.EqualFunc(a.Channels, b.Channels,
		func(a, b picture.Channel) bool { return a.Name == b.Name && a.Type == b.Type })
}

// overruledByFirst warns of what a page says of its samples and a TIFF stack will not,
// because every page of one is written with the first's tags.
func overruledByFirst(page, first *picture.Header) (warnings []string) {
	add := func(differs bool, what string) {
		if differs {
			warnings = append(warnings, "the pages differ in "+what+", and all are written with the first's")
		}
	}
	add(page.ICC != nil && !slices.Equal(page.ICC, first.ICC), "colour profile")
	add(page.Geo != nil && !reflect.DeepEqual(page.Geo, first.Geo), "georeferencing")
	add(!slices.EqualFunc(page.Channels, first.Channels, func(a, b picture.Channel) bool {
		return a.Calibration == picture.Calibration{} || a.Calibration == b.Calibration
	}), "scale, offset or unit")
	return warnings
}
