// Imgconv turns 16-bit TIFF and raw images into half-float OpenEXR or packed
// unit16 buffers, and back. It also reads camera raw, DPX, FITS and PNG, and writes
// DPX, PNG, KTX2 and numpy arrays.
package main

import (
	"os"

	"github.com/imgconv/imgconv/cmd"
)

func main() { os.Exit(cmd.Execute()) }
