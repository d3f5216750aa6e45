package record

import "github.com/imgconv/imgconv/internal/picture"

// Geo is the GeoTIFF tags.
type Geo struct {
	PixelScale     []Number `json:"pixelScale,omitempty"`
	Tiepoints      []Number `json:"tiepoints,omitempty"`
	Transformation []Number `json:"transformation,omitempty"`
	Keys           []uint16 `json:"keys,omitempty"`
	Doubles        []Number `json:"doubles,omitempty"`
	// ASCII is bytes, because keys point into it and it is not always what its name says.
	ASCII []byte `json:"ascii,omitempty"`
}

// NewGeo is the inverse of [Geo.Tags].
func NewGeo(g *picture.Geo) *Geo {
	if g == nil {
		return nil
	}
	as := recast[float64, Number]
	return &Geo{as(g.PixelScale), as(g.Tiepoints), as(g.Transformation), g.Keys, as(g.Doubles), []byte(g.ASCII)}
}

// Tags returns the tags as a header holds them.
func (g *Geo) Tags() *picture.Geo {
	if g == nil {
		return nil
	}
	as := recast[Number, float64]
	return &picture.Geo{
		PixelScale: as(g.PixelScale), Tiepoints: as(g.Tiepoints), Transformation: as(g.Transformation),
		Keys: g.Keys, Doubles: as(g.Doubles), ASCII: string(g.ASCII),
	}
}

func recast[From, To ~float64](numbers []From) (result []To) {
	for _, x := range numbers {
		result = append(result, To(x))
	}
	return result
}
