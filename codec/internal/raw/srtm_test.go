package raw

import (
	"bytes"
	"slices"
	"testing"

	"github.com/imgconv/imgconv/internal/picture"
)

func TestATileIsPlacedByItsName(t *testing.T) {
	for _, c := range []struct {
		name   string
		side   int
		corner []float64
	}{
		{"dem/S09E117.hgt", 1201, []float64{117, -8}},
		{"n45w006.SRTMGL3.hgt", 1201, []float64{-6, 46}},
		{"N45W006/terrain.hgt", 1201, nil},
		{"N95E000.hgt", 1201, nil},
		{"N45W006.hgt", 100, nil},
	} {
		f, err := HGT.Open(bytes.NewReader(make([]byte, 2*c.side*c.side)), picture.ReadOptions{Name: c.name})
		if err != nil {
			t.Fatal(err)
		}
		page, _ := f.Page(0)
		geo := page.Header().Geo
		if (geo == nil) != (c.corner == nil) || geo != nil && (!slices.Equal(geo.Tiepoints[3:5], c.corner) || geo.PixelScale[0] != 1.0/1200) {
			t.Errorf("%s: got %+v", c.name, geo)
		}
	}
}
