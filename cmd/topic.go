package cmd

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

const (
	topicKey  = "topic"
	helpWidth = 100
)

// The topics that --help groups flags under, in its order.
const (
	aboutInput   = "Input"
	aboutRaw     = "Raw input"
	aboutNumbers = "Numbers and colour"
	aboutOutput  = "Output"
	aboutBatches = "Many files"
	aboutAll     = "Everywhere"
)

var topics = []string{"", aboutInput, aboutRaw, aboutNumbers, aboutOutput, aboutBatches, aboutAll}

// A topic declares some of a command's flags.
type topic struct {
	*pflag.FlagSet
	command *cobra.Command
}

// declare puts the flags that add adds under a title.
func declare(command *cobra.Command, title string, add func(topic)) {
	flags := command.Flags()
	if title == aboutAll {
		flags = command.PersistentFlags()
	}
	flags.SortFlags = false
	add(topic{flags, command})
	flags.VisitAll(func(flag *pflag.Flag) {
		if flag.Annotations == nil {
			flag.Annotations = map[string][]string{topicKey: {title}}
			if kind := flag.Value.Type(); kind != "string" && kind != "bool" { // a number or a list is no file's name
				cobra.CheckErr(command.RegisterFlagCompletionFunc(flag.Name, cobra.NoFileCompletions))
			}
		}
	})
}

// choice declares a flag whose values the shell completes.
func (t topic) choice(value *string, name, usage string, words ...string) {
	t.StringVar(value, name, *value, usage)
	cobra.CheckErr(t.command.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp)))
}

// optional declares a number that stays nil if it is not given.
func (t topic) optional(value **float64, name, usage string) {
	t.Func(name, usage, func(text string) error {
		x, err := strconv.ParseFloat(text, 64)
		*value = &x
		return err
	})
}

// printUsage is cobra's, with the commands and the flags in groups.
func printUsage(command *cobra.Command) error {
	text := "Usage:\n  " + strings.TrimSuffix(command.UseLine(), " [flags]")
	if command.HasAvailableSubCommands() {
		text += " COMMAND"
	}
	text += "\n"
	if command.HasExample() {
		text += "\nExamples:\n" + command.Example + "\n"
	}
	_, err := fmt.Fprint(command.OutOrStderr(), text+commandsByGroup(command)+flagsByTopic(command))
	return err
}

func commandsByGroup(parent *cobra.Command) (text string) {
	for _, group := range append(slices.Clone(parent.Groups()), &cobra.Group{Title: "Commands"}) {
		var lines string
		for _, command := range parent.Commands() {
			if command.GroupID == group.ID && command.IsAvailableCommand() {
				lines += fmt.Sprintf("  %-12s%s\n", command.Name(), command.Short)
			}
		}
		if lines != "" {
			text += "\n" + group.Title + ":\n" + lines
		}
	}
	return text
}

func flagsByTopic(command *cobra.Command) (text string) {
	for _, title := range topics {
		group := pflag.NewFlagSet(title, pflag.ContinueOnError)
		group.SortFlags = false
		command.Flags().VisitAll(func(flag *pflag.Flag) {
			if titles := append(flag.Annotations[topicKey], aboutAll); titles[0] == title {
				group.AddFlag(flag)
			}
		})
		if group.HasFlags() {
			text += "\n" + cmp.Or(title, "Flags") + ":\n" + group.FlagUsagesWrapped(helpWidth)
		}
	}
	return text
}
