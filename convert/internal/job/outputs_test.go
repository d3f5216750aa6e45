package job

import (
	"math"
	"strings"
	"testing"

	"github.com/imgconv/imgconv/internal/picture"
)

func TestAStackHasOneAlphaAndOneNodata(t *testing.T) {
	for name, c := range map[string]struct {
		a, b picture.Header
		want bool
	}{
		"two kinds of alpha":   {picture.Header{Alpha: picture.Straight}, picture.Header{Alpha: picture.Premultiplied}, false},
		"two nodata values":    {picture.Header{Nodata: new(1.0)}, picture.Header{Nodata: new(2.0)}, false},
		"NaN twice":            {picture.Header{Nodata: new(math.NaN())}, picture.Header{Nodata: new(math.NaN())}, true},
		"nodata that one says": {picture.Header{Nodata: new(1.0)}, picture.Header{}, true},
	} {
		if got := sameShape(&c.a, &c.b); got != c.want {
			t.Errorf("%s: got %t, want %t", name, got, c.want)
		}
	}
}

func TestAStackWarnsOfTagsThatTheFirstPageOverrules(t *testing.T) {
	page := func(profile string, east float64, scale string) *picture.Header {
		return &picture.Header{
			Channels: []picture.Channel{{Calibration: picture.Calibration{Scale: scale}}},
			Metadata: picture.Metadata{ICC: []byte(profile), Geo: &picture.Geo{Tiepoints: []float64{0, 0, 0, east, 0, 0}}},
		}
	}
	first := page("srgb", 0, "0.5")
	for want, later := range map[string]*picture.Header{
		"colour profile": page("prophoto", 0, "0.5"),
		"georeferencing": page("srgb", 1000, "0.5"),
		"scale":          page("srgb", 0, "2"),
	} {
		if got := overruledByFirst(later, first); len(got) != 1 || !strings.Contains(got[0], want) {
			t.Errorf("another %s: got %q", want, got)
		}
	}
	for name, later := range map[string]*picture.Header{
		"the same tags": page("srgb", 0, "0.5"),
		"no tags":       {Channels: make([]picture.Channel, 1)},
	} {
		if got := overruledByFirst(later, first); got != nil {
			t.Errorf("%s: got %q", name, got)
		}
	}
}
