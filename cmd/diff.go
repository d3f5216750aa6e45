package cmd

import (
	"fmt"
	"math"
	"os"

	"github.com/spf13/cobra"

	"github.com/imgconv/imgconv/convert"
	"github.com/imgconv/imgconv/internal/option"
)

// The exit codes of diff(1).
const (
	exitDifferent = 1
	exitTrouble   = 2
)

type diffJSON struct {
	Same          bool       `json:"same"`
	Mismatch      string     `json:"mismatch"`
	Warnings      []string   `json:"warnings"`
	Samples       int64      `json:"samples"`
	Differing     int64      `json:"differing"`
	NotFinite     int64      `json:"not_finite"`
	First         *placeJSON `json:"first"`
	Largest       number     `json:"largest"`
	RMS           number     `json:"rms"`
	PSNR          number     `json:"psnr"`
	LargestDeltaE *number    `json:"largest_delta_e"`
	MeanDeltaE    *number    `json:"mean_delta_e"`
}

type placeJSON struct {
	Page    int    `json:"page"`
	X       int    `json:"x"`
	Y       int    `json:"y"`
	Channel string `json:"channel"`
	Level   int    `json:"level,omitempty"`
}

func (a *app) diffCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "diff A B",
		Short:   "Compare two pictures' values: exit 0 same, 1 different, 2 trouble",
		Example: "  imgconv diff --tolerance 0.00025 scan.tif scan.exr\n  imgconv diff --from srgb --heat-map where.png a.tif b.tif",
		Args:    cobra.ExactArgs(2),
		Run: func(command *cobra.Command, paths []string) {
			var d convert.Difference
			a.withConverter(func(c *convert.Converter) (err error) {
				d, err = c.Diff(command.Context(), paths[0], paths[1], a.options, a.diff)
				return err
			})
			if a.diff.HeatMap == "-" {
				a.data = os.Stderr
			}
			if a.status == 0 {
				a.reportDifference(d)
			}
			if a.status != 0 || a.dataErr != nil {
				a.status = exitTrouble
			} else if !d.Same() {
				a.status = exitDifferent
			}
		},
	}
	return a.declareFlags(command, option.Diff)
}

func (a *app) reportDifference(d convert.Difference) {
	a.warn(d.Warnings...)
	coloured := d.Mismatch == "" && !math.IsNaN(d.MeanDeltaE)
	switch {
	case a.flags.JSON:
		object := diffJSON{
			Same: d.Same(), Mismatch: d.Mismatch, Warnings: list(d.Warnings), Samples: d.Samples, Differing: d.Differing, NotFinite: d.NotFinite,
			Largest: number(d.Largest), RMS: number(d.RMS), PSNR: number(d.PSNR),
		}
		if d.Differing > 0 {
			object.First = &placeJSON{d.Page, d.X, d.Y, d.Channel, d.Level}
		}
		if coloured {
			object.LargestDeltaE, object.MeanDeltaE = new(number(d.LargestDeltaE)), new(number(d.MeanDeltaE))
		}
		printJSON(&a.console, object)
	case a.flags.Quiet:
	case d.Mismatch != "":
		a.print(printable("different: " + d.Mismatch))
	default:
		a.print(describeDifference(d, coloured)...)
	}
}

func describeDifference(d convert.Difference, coloured bool) []string {
	lines := []string{"same, within the tolerance"}
	if d.Differing > 0 {
		lines[0] = printable(fmt.Sprintf("different: %d of %d samples (%.3g%%), the first at x %d, y %d in %s",
			d.Differing, d.Samples, 100*float64(d.Differing)/float64(d.Samples), d.X, d.Y, d.Channel))
		if d.Level > 0 {
			lines[0] += fmt.Sprintf(" of level %d", d.Level)
		}
		if d.Page > 0 {
			lines[0] += fmt.Sprintf(" of page %d", d.Page)
		}
	} else if d.Largest == 0 {
		return []string{"same"}
	}
	if d.NotFinite > 0 {
		lines = append(lines, fmt.Sprintf("  %d of them are NaN or infinite on a side", d.NotFinite))
	}
	lines = append(lines, fmt.Sprintf("  largest %.6g, RMS %.6g, PSNR %.2f dB", d.Largest, d.RMS, d.PSNR))
	if coloured {
		lines = append(lines, fmt.Sprintf("  CIEDE2000: largest %.3g, mean %.3g", d.LargestDeltaE, d.MeanDeltaE))
	}
	return lines
}
