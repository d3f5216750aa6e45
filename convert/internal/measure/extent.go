package measure

import (
	"math"
	"slices"

	"github.com/imgconv/imgconv/internal/picture"
)

// Extent is the least and the greatest of some finite numbers.
type Extent struct{ Min, Max float64 }

// Nothing is the extent of no numbers.
var Nothing = Extent{math.Inf(1), math.Inf(-1)}

// Empty reports whether the extent is of no numbers.
func (e Extent) Empty() bool { return e.Min > e.Max }

// Union covers both extents.
func (e Extent) Union(other Extent) Extent {
	return Extent{min(e.Min, other.Min), max(e.Max, other.Max)}
}

func (e *Extent) add(x float64) {
	if x < e.Min || x > e.Max {
		*e = e.Union(Extent{x, x})
	}
}

func isFinite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

// Extents adds the extent of all channels but alpha to total.
func Extents(h *picture.Header, total *Extent) picture.Writer {
	alpha := h.Index(picture.AlphaName)
	return sink[Extent]{h, func(r *rows) (Extent, error) {
		extent := Nothing
		for c, values := range r.values {
			if c == alpha {
				continue
			}
			for _, x := range values {
				if isFinite(x) {
					extent.add(x)
				}
			}
		}
		return extent, nil
	}, func(extent Extent) error {
		*total = total.Union(extent)
		return nil
	}}
}

// A Poll is some of the finite values of a picture, spread evenly over it.
type Poll []float64

// Writer polls the channels.
func (p *Poll) Writer(h *picture.Header, channels []int) picture.Writer {
	const size = 1 << 18
	step := h.Width*h.Height/size | 1
	return sink[Poll]{h, func(r *rows) (found Poll, _ error) {
		for _, c := range channels {
			for i := r.y % step; i < len(r.values[c]); i += step {
				if x := r.values[c][i]; isFinite(x) {
					found = append(found, x)
				}
			}
		}
		return found, nil
	}, func(found Poll) error {
		*p = append(*p, found...)
		return nil
	}}
}

// Bulk is the extent of all but the hot and dead pixels, or 0..1 of none.
func (p Poll) Bulk() Extent {
	if len(p) == 0 {
		return Extent{0, 1}
	}
	slices.Sort(p)
	outliers := len(p) / 2000
	if p[outliers] == p[len(p)-1-outliers] { // then they are all that there is to see
		outliers = 0
	}
	return Extent{p[outliers], p[len(p)-1-outliers]}
}

// Median is 0 of no values.
func (p Poll) Median() float64 {
	if slices.Sort(p); len(p) == 0 {
		return 0
	}
	return p[len(p)/2]
}
