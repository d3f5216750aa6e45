package cmd

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/imgconv/imgconv/convert"
	"github.com/imgconv/imgconv/internal/option"
)

type statsJSON struct {
	File          string             `json:"file"`
	Error         *string            `json:"error"`
	Channels      []channelStatsJSON `json:"channels"`
	Stops         int                `json:"stops"`
	FirstExponent int                `json:"first_exponent"`
	Histogram     []int64            `json:"histogram"`
	Advice        []string           `json:"advice"`
	Warnings      []string           `json:"warnings"`
}

type channelStatsJSON struct {
	Name        string `json:"name"`
	Min         number `json:"min"`
	Max         number `json:"max"`
	Mean        number `json:"mean"`
	NaN         int64  `json:"nan"`
	Inf         int64  `json:"inf"`
	Nodata      int64  `json:"nodata"`
	Bits        int    `json:"bits"`
	HalfError   number `json:"half_error"`
	Unit16Error number `json:"unit16_error"`
}

func (a *app) statsCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "stats FILE...",
		Short:   "Show the range, the stops, and what half or unit16 would lose",
		Example: "  imgconv stats scan.tif\n  imgconv stats --json frames/*.exr | jq .stops",
		Args:    cobra.MinimumNArgs(1),
		Run: func(command *cobra.Command, paths []string) {
			a.withConverter(func(c *convert.Converter) error {
				for _, path := range expandArguments(paths) {
					stats, err := c.Stats(command.Context(), path, a.options)
					if err != nil {
						a.fail(err)
					} else {
						a.warn(stats.Warnings...)
					}
					if a.flags.JSON {
						printJSON(&a.console, newStatsJSON(path, stats, err))
					} else if err == nil {
						a.print(slices.Concat([]string{printable(path)}, channelTable(stats), histogram(stats), prefixed("  advice: ", stats.Advice))...)
					}
				}
				return nil
			})
		},
	}
	return a.declareFlags(command, option.Stats)
}

func newStatsJSON(path string, s convert.Stats, err error) statsJSON {
	object := statsJSON{
		File: path, Error: errorText(err), Stops: s.Stops(), FirstExponent: s.FirstExponent,
		Histogram: list(s.Histogram), Advice: list(s.Advice), Warnings: list(s.Warnings),
	}
	for _, c := range s.Channels {
		object.Channels = append(object.Channels, channelStatsJSON{
			c.Name, number(c.Min), number(c.Max), number(c.Mean), c.NaN, c.Inf, c.Nodata, c.Bits, number(c.HalfError), number(c.Unit16Error),
		})
	}
	return object
}

func channelTable(s convert.Stats) []string {
	text := "\tmin\tmax\tmean\tNaN\tinf\tnodata\tbits\thalf error\tunit16 error\t\n"
	for _, c := range s.Channels {
		text += fmt.Sprintf("%s\t%.6g\t%.6g\t%.6g\t%d\t%d\t%d\t%s\t%.3g\t%.3g\t\n", printable(c.Name),
			c.Min, c.Max, c.Mean, c.NaN, c.Inf, c.Nodata, cmp.Or(strings.TrimPrefix(fmt.Sprint(c.Bits), "0"), "-"), c.HalfError, c.Unit16Error)
	}
	var aligned strings.Builder
	table := tabwriter.NewWriter(&aligned, 0, 0, 2, ' ', tabwriter.AlignRight)
	_, _ = table.Write([]byte(text)) // a Builder never fails
	_ = table.Flush()
	return strings.Split(strings.TrimSuffix(aligned.String(), "\n"), "\n")
}

// histogram draws a bar for each stop, the brightest first, or for several if
// there are many.
func histogram(s convert.Stats) []string {
	const mostBars, barWidth = 32, 40
	if len(s.Histogram) == 0 {
		return nil
	}
	stops := (len(s.Histogram) + mostBars - 1) / mostBars
	var counts []int64
	var total int64
	for group := range slices.Chunk(s.Histogram, stops) {
		counts = append(counts, 0)
		for _, n := range group {
			counts[len(counts)-1], total = counts[len(counts)-1]+n, total+n
		}
	}
	lines := []string{fmt.Sprintf("  %d stops; the share of the values other than 0, by size:", s.Stops())}
	for i, n := range slices.Backward(counts) {
		eighths := int((n*8*barWidth + slices.Max(counts) - 1) / slices.Max(counts))
		bar := strings.Repeat("█", eighths/8) + []string{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"}[eighths%8]
		label := fmt.Sprintf("from 2^%d", s.FirstExponent-1+i*stops)
		lines = append(lines, strings.TrimRight(fmt.Sprintf("    %-12s%6.2f%% %s", label, 100*float64(n)/float64(total), bar), " "))
	}
	return lines
}

func prefixed(prefix string, lines []string) (result []string) {
	for _, line := range lines {
		result = append(result, prefix+line)
	}
	return result
}
