package kernel

import "cmp"

// Equal is == for maps, but holds NaN equal to NaN.
func (m *Map) Equal(other *Map) bool {
	a, b := *m, *other
	a.Nodata, a.Fill, b.Nodata, b.Fill = 0, 0, 0, 0
	return a == b && cmp.Compare(m.Nodata, other.Nodata) == 0 && cmp.Compare(m.Fill, other.Fill) == 0
}
