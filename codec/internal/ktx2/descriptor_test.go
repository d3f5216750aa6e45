package ktx2

import (
	"bytes"
	"encoding/binary"
	"testing"

	"github.com/imgconv/imgconv/internal/colour"
	"github.com/imgconv/imgconv/internal/picture"
	"github.com/imgconv/imgconv/internal/sample"
)

func TestAlphaIsMarkedLinearBesideACurve(t *testing.T) {
	for _, c := range []struct {
		kind     sample.Type
		channels int
		space    string
		want     []byte // each sample's channel and qualifiers
	}{
		{sample.U16, 4, "srgb", []byte{0, 1, 2, 0x1f}},
		{sample.U16, 3, "p3", []byte{0, 1, 2, 0x1f}},
		{sample.F16, 4, "srgb", []byte{0xc0, 0xc1, 0xc2, 0xdf}},
		{sample.U16, 4, "lin-rec709", []byte{0, 1, 2, 0x0f}},
		{sample.U16, 2, "srgb", []byte{0, 1}},
	} {
		p := texture(c.kind, c.channels, 3, picture.Straight)
		p.ICC = colour.Named(c.space).Profile(false)
		data := must(p.Write(Create, picture.WriteOptions{}))
		var start head
		must(binary.Decode(data, le, &start))
		samples := make([]sampleEntry, len(c.want))
		must(binary.Decode(data[int(start.DescriptorAt)+binary.Size(descriptor{}):], le, samples))
		var got []byte
		for _, s := range samples {
			got = append(got, s.Channel)
		}
		if !bytes.Equal(got, c.want) {
			t.Errorf("%d channels of %s in %s: got %x, want %x", c.channels, c.kind, c.space, got, c.want)
		}
	}
}
