package kernel

import "cmp"

// Equal reports whether two maps have the same fields. Unlike ==, it takes NaN to equal
// NaN.
func (m *Map) Equal(other *Map) bool {
	a, b := *m, *other
	a.Nodata, a.Fill, b.Nodata, b.Fill = 0, 0, 0, 0
	return a == b && cmp.Compare(m.Nodata, other.Nodata) == 0 && cmp.Compare(m.Fill, other.Fill) == 0
}
