package plan

import (
	"cmp"
	"slices"

	"github.com/imgconv/imgconv/internal/picture"
)

// chooseDepth settles the bits of a sample, in a format that has a choice of them.
func (p *planner) chooseDepth(format *picture.Format) {
	if !format.Has(picture.ChoosesDepth) {
		return
	}
	main := p.routes.main()
	source := p.settings.Bits
	if main.origin.Unsigned() {
		source = main.depth
	}
	if p.depth = cmp.Or(p.settings.Depth, source); p.depth != 10 && p.depth != 12 {
		p.depth = 16
	}
}

// fillsDepth reports whether white must be the output's greatest number. A DPX's codes are
// light and not counts, and a viewer or a GPU would show them unstretched as black.
func (p *planner) fillsDepth(format *picture.Format) bool {
	fromDPX := p.source.Format == "dpx" || p.restores && p.source.Record.Format == "dpx"
	return format.Has(picture.ChoosesDepth) || fromDPX && slices.Contains([]string{"tiff", "png", "ktx2"}, format.Name)
}
