package plan

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/imgconv/imgconv/internal/kernel"
	"github.com/imgconv/imgconv/internal/sample"
)

func (p *Plan) lose(what string) {
	if !slices.Contains(p.losses, what) {
		p.losses = append(p.losses, what)
	}
}

// Warnings says what the conversion loses, given what its samples met.
func (p *Plan) Warnings(counts *kernel.Counts) []string {
	warnings := slices.Clone(p.losses)
	for event, n := range counts {
		if what := p.describe(kernel.Event(event)); n > 0 && what != "" {
			warnings = append(warnings, fmt.Sprintf("%d %s %s", n, plural(n, "sample"), what))
		}
	}
	return warnings
}

// describe says what happened to the samples that met an event, or nothing if
// that lost nothing.
func (p *Plan) describe(event kernel.Event) string {
	m := &p.main().whole
	lo, hi := m.Limits()
	switch event {
	case kernel.Overflowed:
		return fmt.Sprintf("too large for %s became ±%g (--overflow inf makes them infinite)", m.To, hi)
	case kernel.Clamped:
		if m.To == sample.Unit16 {
			hi = 1
		}
		return fmt.Sprintf("clamped to %.0f..%.0f", lo, hi)
	case kernel.Inexact:
		exact := sample.F32
		if m.From.Size() > 2 {
			exact = sample.F64
		}
		return fmt.Sprintf("changed, since %s does not hold every whole number (convert --type %s keeps them)", m.To, exact)
	case kernel.AboveScale:
		if m.From == sample.Unit16 {
			return "above 0x8000 read as 1"
		}
		return fmt.Sprintf("above %.0f, which stands for 1", m.Ceiling)
	case kernel.Missing:
		if p.nodataRestored || cmp.Compare(m.Nodata, m.Fill) == 0 {
			return ""
		}
		return fmt.Sprintf("of nodata (%g) became %g", m.Nodata, m.Fill)
	case kernel.NotANumber:
		return fmt.Sprintf("of NaN became %g", m.Fill)
	default:
		return "of colour erased under zero alpha (--alpha keep leaves colour as it is)"
	}
}

func plural(n uint64, noun string) string {
	if n == 1 {
		return noun
	}
	return noun + "s"
}
