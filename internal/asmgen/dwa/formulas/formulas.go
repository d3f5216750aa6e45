// Package formulas holds DWA's arithmetic for the generators of every processor. It groups
// each sum as internal/compress/dwa does and fuses no product, so that all round alike.
package formulas

// Side is the width and the height of a block.
const Side = 8

// cosines holds cos(k pi / 16) / 2 as the format has it.
var cosines = [Side]float32{1: 0.4903927, 0.4619398, 0.4157349, 0.3535536, 0.2777855, 0.1913422, 0.09754573}

// Emitter emits arithmetic on vectors of type V. Each result is a new vector.
type Emitter[V any] struct {
	Add, Sub func(x, y V) V
	Mul      func(factor float32, x V) V
}

// terms returns a function for vector i times cosine k.
func (e Emitter[V]) terms(b [Side]V) func(k, i int) V {
	return func(k, i int) V { return e.Mul(cosines[k], b[i]) }
}

func (e Emitter[V]) butterflies(even, odd [Side / 2]V) (b [Side]V) {
	for i := range even {
		b[i], b[Side-1-i] = e.Add(even[i], odd[i]), e.Sub(even[i], odd[i])
	}
	return b
}

// InvertRows takes and returns a vector for each column.
func (e Emitter[V]) InvertRows(b [Side]V) [Side]V {
	add, sub, t := e.Add, e.Sub, e.terms(b)
	odd := [...]V{
		add(add(t(1, 1), t(3, 3)), add(t(5, 5), t(7, 7))),
		sub(sub(t(3, 1), t(7, 3)), add(t(1, 5), t(5, 7))),
		add(sub(t(5, 1), t(1, 3)), add(t(7, 5), t(3, 7))),
		add(sub(t(7, 1), t(5, 3)), sub(t(3, 5), t(1, 7))),
	}
	dc, middle := t(4, 0), t(4, 4)
	outer2, inner2, outer6, inner6 := t(2, 2), t(6, 2), t(6, 6), t(2, 6)
	return e.butterflies([...]V{
		add(add(dc, outer2), add(middle, outer6)),
		sub(add(dc, inner2), add(middle, inner6)),
		sub(sub(dc, inner2), sub(middle, inner6)),
		add(sub(dc, outer2), sub(middle, outer6)),
	}, odd)
}

// InvertColumns takes and returns a vector for each row.
func (e Emitter[V]) InvertColumns(b [Side]V) [Side]V {
	add, sub, t := e.Add, e.Sub, e.terms(b)
	odd := [...]V{
		add(add(t(1, 1), t(3, 3)), add(t(5, 5), t(7, 7))),
		sub(sub(t(3, 1), add(t(7, 3), t(1, 5))), t(5, 7)),
		add(add(sub(t(5, 1), t(1, 3)), t(7, 5)), t(3, 7)),
		sub(add(t(7, 1), t(3, 5)), add(t(5, 3), t(1, 7))),
	}
	dc, middle := t(4, 0), t(4, 4)
	sum, difference := add(dc, middle), sub(dc, middle)
	outer, inner := add(t(2, 2), t(6, 6)), sub(t(6, 2), t(2, 6))
	return e.butterflies([...]V{add(sum, outer), add(difference, inner), sub(difference, inner), sub(sum, outer)}, odd)
}

// ToRGB converts from Rec. 709 Y'CbCr.
func (e Emitter[V]) ToRGB(luma, cb, cr V) [3]V {
	return [...]V{
		e.Add(luma, e.Mul(1.5747, cr)),
		e.Sub(e.Sub(luma, e.Mul(0.1873, cb)), e.Mul(0.4682, cr)),
		e.Add(luma, e.Mul(1.8556, cb)),
	}
}
