package source

import (
	"context"
	"fmt"
	"os"

	"github.com/imgconv/imgconv/internal/cube"
	"github.com/imgconv/imgconv/internal/option"
)

// ReadOptionFiles completes a request with what the files of --lut and --like say.
func ReadOptionFiles(ctx context.Context, request *option.Request) (err error) {
	if request.LUTPath != "" {
		if request.Settings.LUT, err = readLUT(request.LUTPath); err != nil {
			return fmt.Errorf("--lut %s: %w", request.LUTPath, err)
		}
	}
	return takeLike(ctx, request)
}

func readLUT(path string) (*cube.LUT, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return cube.Read(file)
}
