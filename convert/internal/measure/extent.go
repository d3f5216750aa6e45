package measure

import (
	"math"
	"slices"

	"github.com/imgconv/imgconv/internal/picture"
)

// Extent is the least and the greatest of some finite numbers.
type Extent struct{ Min, Max float64 }

// NoExtent is the extent of no numbers.
var NoExtent = Extent{math.Inf(1), math.Inf(-1)}

// Empty reports whether the extent is of no numbers.
func (e Extent) Empty() bool { return e.Min > e.Max }

// Union covers both extents.
func (e Extent) Union(other Extent) Extent {
	return Extent{min(e.Min, other.Min), max(e.Max, other.Max)}
}

func (e Extent) with(x float64) Extent {
	if x < e.Min || x > e.Max {
		return e.Union(Extent{x, x})
	}
	return e
}

func isFinite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

// Extents adds the extent of all channels but alpha to total.
func Extents(h *picture.Header, total *Extent) picture.Writer {
	alpha := h.Index(picture.AlphaName)
	return reduction[Extent]{h, func(r *laneBand) (Extent, error) {
		extent := NoExtent
		for c, values := range r.widen() {
			if c == alpha {
				continue
			}
			for _, x := range values {
				if isFinite(x) {
					extent = extent.with(x)
				}
			}
		}
		return extent, nil
	}, func(extent Extent) error {
		*total = total.Union(extent)
		return nil
	}}
}

// A Subsample is some of the finite values of a picture, spread evenly over it.
type Subsample []float64

// Writer adds values of the given channels to the subsample.
func (p *Subsample) Writer(h *picture.Header, channels []int) picture.Writer {
	const size = 1 << 18
	step := h.Width*h.Height/size | 1
	return reduction[Subsample]{h, func(r *laneBand) (found Subsample, _ error) {
		for _, c := range channels {
			for i := r.y % step; i < r.pixels; i += step {
				if x := r.at(c, i); isFinite(x) {
					found = append(found, x)
				}
			}
		}
		return found, nil
	}, func(found Subsample) error {
		*p = append(*p, found...)
		return nil
	}}
}

// RobustRange is the extent of the values without the outermost 0.05% at each end, which
// hot and dead pixels would spoil. It is 0..1 if there are no values.
func (p Subsample) RobustRange() Extent {
	if len(p) == 0 {
		return Extent{0, 1}
	}
	slices.Sort(p)
	outliers := len(p) / 2000
	if p[outliers] == p[len(p)-1-outliers] { // the outliers are all that there is to see
		outliers = 0
	}
	return Extent{p[outliers], p[len(p)-1-outliers]}
}

// MedianExceeds reports whether the median is above limit. It is not if there are no values.
func (p Subsample) MedianExceeds(limit float64) bool {
	above := 0
	for _, x := range p {
		if x > limit {
			above++
		}
	}
	return above > 0 && 2*above >= len(p)
}
