package cmd

import (
	"github.com/spf13/cobra"

	"github.com/imgconv/imgconv/convert"
)

func (a *app) conversionCommands() []*cobra.Command {
	return []*cobra.Command{
		a.conversion(convert.ToHalf, &cobra.Command{
			Use:   "to-half IN [OUT]",
			Short: "Convert to half floats: .exr (the default), .npy, .raw or .tif",
			Example: `  imgconv to-half scan.tif
  imgconv to-half --bits 12 --raw-size 2048x2048 frame.raw frame.exr`,
		}),
		a.conversion(convert.Pack, &cobra.Command{
			Use:     "pack --unit16 IN [OUT]",
			Short:   "Pack as 1.15 fixed point: .unit16 (the default), .npy or .raw",
			Example: `  imgconv pack --unit16 albedo.tif`,
		}),
		a.conversion(convert.Unpack, &cobra.Command{
			Use:     "unpack IN [OUT]",
			Short:   "Turn unit16 into .tif (the default) or any other format",
			Example: `  imgconv unpack albedo.unit16 restored.tif`,
		}),
		a.conversion("", &cobra.Command{
			Use:     "convert IN OUT",
			Short:   "Convert any format to any other",
			Example: `  imgconv convert --type f32 N44W072.hgt heights.exr`,
		}),
	}
}

// conversion makes command run a preset.
func (a *app) conversion(preset convert.Preset, command *cobra.Command) *cobra.Command {
	a.conversionFlags(command, preset)
	a.batchFlags(command)
	command.RunE = func(command *cobra.Command, args []string) error {
		if err := a.nameFiles(args); err != nil {
			return err
		}
		a.options.Preset = preset
		if a.progress = newProgress(a.quiet); a.progress != nil {
			a.config.Progress = a.progress.show
			defer a.progress.clear()
		}
		a.withConverter(func(c *convert.Converter) error { return a.runBatch(command.Context(), c) })
		return nil
	}
	return command
}
