// Library converts a folder of sRGB pictures to ACEScg EXRs through package convert.
//
//	go run ./examples/library IN OUT
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"os/signal"

	"github.com/imgconv/imgconv/convert"
)

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: library IN OUT")
	}
	if err := run(os.Args[1], os.Args[2]); err != nil {
		log.Fatal(err)
	}
}

func run(in, out string) error {
	// Cancelling leaves no partial file behind.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	converter, err := convert.New(convert.Config{})
	if err != nil {
		return err
	}
	var failures error
	options := convert.Options{Preset: convert.ToHalf, From: "srgb", To: "acescg", SkipExisting: true}
	err = converter.Batch(ctx, convert.Batch{Inputs: []string{in}, Folder: out}, options, func(r convert.Result) {
		fmt.Println(r.Status, r.Output, r.Warnings)
		failures = errors.Join(failures, r.Err)
	})
	return errors.Join(err, failures, converter.Close())
}
