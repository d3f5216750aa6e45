package cmd

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/imgconv/imgconv/convert"
)

type backendJSON struct {
	Name        string `json:"name"`
	Available   bool   `json:"available"`
	Description string `json:"description"`
	Error       string `json:"error,omitempty"`
}

func (a *app) backendsCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "backends",
		Short: "List what this machine can run, and why not the rest",
		Args:  cobra.NoArgs,
		Run: func(*cobra.Command, []string) {
			for _, b := range convert.Backends() {
				switch {
				case a.json:
					printJSON(&a.console, backendJSON{b.Name, b.Err == nil, b.Description, errorText(b.Err)})
				case b.Err != nil:
					a.print(printable(fmt.Sprintf("%-12sno   %v", b.Name, b.Err)))
				default:
					a.print(printable(fmt.Sprintf("%-12syes  %s", b.Name, b.Description)))
				}
			}
		},
	}
}
