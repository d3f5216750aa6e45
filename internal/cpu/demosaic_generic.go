//go:build !amd64

package cpu

import "github.com/imgconv/imgconv/internal/kernel"

var avx2Demosaic *kernel.DemosaicPasses
