package job

import (
	"math"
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
