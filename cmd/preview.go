package cmd

import (
	"github.com/spf13/cobra"

	"github.com/imgconv/imgconv/convert"
)

func (a *app) previewCommand() *cobra.Command {
	var preview convert.PreviewOptions
	command := &cobra.Command{
		Use:     "preview IN [OUT.png]",
		Short:   "Write a PNG to look at: IN.preview.png by default",
		Example: "  imgconv preview --exposure 2 --mark render.exr",
		Args:    cobra.RangeArgs(1, 2),
		Run: func(command *cobra.Command, paths []string) {
			a.withConverter(func(c *convert.Converter) error {
				result, _ := c.Preview(command.Context(), paths[0], append(paths, "")[1], a.options, preview) // it holds the error
				a.report(result)
				return nil
			})
		},
	}
	declare(command, "", func(f topic) {
		f.Float64Var(&preview.Exposure, "exposure", 0, "brighten by this many `stops`")
		f.BoolVar(&preview.Mark, "mark", false, "paint NaN magenta, and what is clipped red or blue")
		a.forceFlag(f)
	})
	a.inputFlags(command)
	return command
}
