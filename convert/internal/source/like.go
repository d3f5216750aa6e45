package source

import (
	"cmp"
	"context"
	"fmt"

	"github.com/imgconv/imgconv/convert/internal/plan"
	"github.com/imgconv/imgconv/internal/option"
)

// takeLike completes a request with what the file of --like says, if one is named.
func takeLike(ctx context.Context, request *option.Request) error {
	if request.LikePath == "" {
		return nil
	}
	like, err := readLike(ctx, request.LikePath)
	if err != nil {
		return fmt.Errorf("--like %s: %w", request.LikePath, err)
	}
	request.Settings.Like, request.Settings.Type = like, cmp.Or(request.Settings.Type, like.Type)
	return nil
}

func readLike(ctx context.Context, path string) (*option.Like, error) {
	defaults, err := option.Parse(nil) // the run's options describe its inputs, not this file
	if err != nil {
		return nil, err
	}
	file, err := Open(ctx, path, defaults)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	page, err := file.Page(0)
	if err != nil {
		return nil, err
	}
	return plan.Likeness(page.Source, defaults.Settings)
}
