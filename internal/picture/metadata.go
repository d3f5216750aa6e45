package picture

// Metadata is what a file says of a picture besides its samples.
type Metadata struct {
	Geo *Geo
}

// Geo holds the GeoTIFF tags as they are stored.
type Geo struct {
	PixelScale     []float64 `json:"pixelScale,omitempty"`     // tag 33550
	Tiepoints      []float64 `json:"tiepoints,omitempty"`      // tag 33922
	Transformation []float64 `json:"transformation,omitempty"` // tag 34264
	Keys           []uint16  `json:"keys,omitempty"`           // tag 34735
	Doubles        []float64 `json:"doubles,omitempty"`        // tag 34736
	ASCII          string    `json:"ascii,omitempty"`          // tag 34737
}
