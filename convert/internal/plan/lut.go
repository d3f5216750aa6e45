package plan

import (
	"fmt"

	"github.com/imgconv/imgconv/internal/option"
	"github.com/imgconv/imgconv/internal/picture"
)

// planLUT applies --lut: it marks the routes that go through the table.
func (p *planner) planLUT() error {
	if p.settings.LUT == nil {
		return nil
	}
	colours := p.routes.colours()
	onlyLayers := len(colours) == 0 && p.routes.colourLayers() != nil
	if !onlyLayers && !colours.haveRoles(picture.RGB) {
		return fmt.Errorf("%w: --lut takes RGB, and the channels are %q (--channels R=Y,G=Y,B=Y makes RGB of grey)",
			picture.ErrUnsupported, p.routes.names())
	}
	for _, r := range p.routes.allColours() {
		if p.values == option.Keep && r.origin.Integer() {
			return usage("--lut takes values, and --values keep would give it the stored integers: leave that out")
		}
		r.recoloured, r.viaFloat = true, true
	}
	return nil
}
