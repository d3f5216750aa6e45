package record

import (
	"math"
	"strings"
	"testing"

	"github.com/imgconv/imgconv/internal/picture"
	"github.com/imgconv/imgconv/internal/sample"
)

func TestARecordIsTrustedOnlyOfItsOwnPicture(t *testing.T) {
	h := picture.Header{Width: 4, Height: 3, Channels: picture.NameChannels(sample.F16, 1, picture.Grey, -1)}
	var err error
	h.Record, err = Record{Channels: []Channel{{Name: "Y", Type: sample.I16, Scale: [3]float64{1, 0, 1}}}, Fill: new(Number(math.NaN()))}.Encode(&h)
	if err != nil {
		t.Fatal(err)
	}
	if r, err := Decode(&h); err != nil || r.Channels[0].Type != sample.I16 || !math.IsNaN(float64(*r.Fill)) {
		t.Fatalf("got %+v, %v", r, err)
	}
	edit := func(old, replacement string) func(*picture.Header) {
		return func(h *picture.Header) { h.Record = []byte(strings.Replace(string(h.Record), old, replacement, 1)) }
	}
	for want, change := range map[string]func(*picture.Header){
		"now has 8x3": func(h *picture.Header) { h.Width = 8 },
		`has ["R"]`:   func(h *picture.Header) { h.Channels = []picture.Channel{{Name: "R"}} },
		"newer":       edit(`"version":1`, `"version":3`),
		"damaged":     edit("[1,0,1]", "[0,0,1]"),
	} {
		changed := h
		change(&changed)
		if r, err := Decode(&changed); r != nil || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, %v, want an error with %q", r, err, want)
		}
	}
}
