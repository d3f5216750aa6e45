package option

import (
	"fmt"

	"github.com/imgconv/imgconv/internal/picture"
	"github.com/imgconv/imgconv/internal/sample"
)

// A Like is what the file of --like gives to an output.
type Like struct {
	Width, Height int
	Type          sample.Type
	Nodata        *float64
	Geo           *picture.Geo
	RPC           []float64
	// Scaled is set if the file has a scale or an offset, which it does not give.
	Scaled bool
}

// spelling is for the fingerprint, which follows what the file says and not its name.
func (l *Like) spelling() string {
	if l == nil {
		return ""
	}
	text := fmt.Sprintln(l.Width, l.Height, l.Type, l.RPC)
	if l.Nodata != nil {
		text += fmt.Sprintln(*l.Nodata)
	}
	if g := l.Geo; g != nil {
		text += fmt.Sprintln(g.PixelScale, g.Tiepoints, g.Transformation, g.Keys, g.Doubles, g.ASCII)
	}
	return text
}
