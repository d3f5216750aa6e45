package view

import (
	"slices"

	"github.com/imgconv/imgconv/internal/picture"
)

// A placement takes a column and a row to two coordinates: each of its rows
// holds the factors of the column, of the row, and a constant.
type placement [2][3]float64

// after returns the placement that applies inner and then p.
func (p placement) after(inner placement) (both placement) {
	for i, row := range p {
		for j := range row {
			both[i][j] = float64(row[0]*inner[0][j]) + float64(row[1]*inner[1][j])
		}
		both[i][2] += row[2]
	}
	return both
}

// geo keeps every pixel at its place on the ground. The size is the turned one.
func (t Turn) geo(old *picture.Geo, width, height int) *picture.Geo {
	right, bottom := float64(width), float64(height)
	if pixelIsPoint(old.Keys) { // whole raster coordinates are then centres, not corners
		right, bottom = right-1, bottom-1
	}
	mirror, swap := placement{{1, 0, 0}, {0, 1, 0}}, placement{{1, 0, 0}, {0, 1, 0}}
	if t.ReverseColumns {
		mirror[0] = [3]float64{-1, 0, right}
	}
	if t.ReverseRows {
		mirror[1] = [3]float64{0, -1, bottom}
	}
	if t.Transpose {
		swap[0], swap[1] = swap[1], swap[0]
	}
	return moveGeo(old, swap.after(mirror), mirror.after(swap))
}

// moveGeo follows a move of the pixels, given from new places to old and back.
func moveGeo(old *picture.Geo, toOld, toNew placement) *picture.Geo {
	geo := *old
	if m := matrix(old); m != nil {
		ground := placement{{m[0], m[1], m[3]}, {m[4], m[5], m[7]}}.after(toOld)
		m[0], m[1], m[3] = ground[0][0], ground[0][1], ground[0][2]
		m[4], m[5], m[7] = ground[1][0], ground[1][1], ground[1][2]
		geo.Transformation, geo.PixelScale, geo.Tiepoints = m, nil, nil
		return &geo
	}
	geo.Tiepoints = slices.Clone(old.Tiepoints)
	for points := geo.Tiepoints; len(points) >= tiepointSize; points = points[tiepointSize:] {
		moved := toNew.after(placement{{2: points[0]}, {2: points[1]}})
		points[0], points[1] = moved[0][2], moved[1][2]
	}
	return &geo
}

// A tiepoint is a column, a row and a height, then the three on the ground.
const tiepointSize = 6

// matrix returns the 4x4 transformation that the tags amount to, or nil if they
// are only control points.
func matrix(geo *picture.Geo) []float64 {
	if len(geo.PixelScale) < 2 || len(geo.Tiepoints) < tiepointSize {
		if len(geo.Transformation) != 16 {
			return nil
		}
		return slices.Clone(geo.Transformation)
	}
	scale, tie := append(slices.Clone(geo.PixelScale), 0), geo.Tiepoints
	return []float64{
		scale[0], 0, 0, tie[3] - float64(tie[0]*scale[0]),
		0, -scale[1], 0, tie[4] + float64(tie[1]*scale[1]),
		0, 0, scale[2], tie[5] - float64(tie[2]*scale[2]),
		0, 0, 0, 1,
	}
}

func pixelIsPoint(keys []uint16) bool {
	const rasterTypeKey, point, keySize = 1025, 2, 4
	for ; len(keys) >= keySize; keys = keys[keySize:] {
		if keys[0] == rasterTypeKey {
			return keys[3] == point
		}
	}
	return false
}
