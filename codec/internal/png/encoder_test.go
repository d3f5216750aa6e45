package png

import (
	"bytes"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/imgconv/imgconv/internal/buffer"
	"github.com/imgconv/imgconv/internal/picture"
	"github.com/imgconv/imgconv/internal/picture/picturetest"
	"github.com/imgconv/imgconv/internal/sample"
)

// writeBackward gives each segment an encoder of its own, and encodes them all, from
// the last to the first, before it flushes any.
func writeBackward(t *testing.T, p *picturetest.Picture, options picture.WriteOptions) []byte {
	t.Helper()
	check := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	file, err := os.Create(filepath.Join(t.TempDir(), "backward.png"))
	check(err)
	defer file.Close()
	w, err := Create(file, &p.Header, options)
	check(err)
	var encoders []picture.Encoder
	for y := (p.Height - 1) / w.Rows() * w.Rows(); y >= 0; y -= w.Rows() {
		e := w.NewEncoder(new(buffer.Set))
		band := e.Band(0, y, p.Height-y)
		picturetest.Copy(band, p.Band(y, band.Rows))
		check(e.Encode())
		clear(band.Data) // Flush must not need the samples.
		encoders = append(encoders, e)
	}
	if len(encoders) < 3 {
		t.Fatalf("the picture has only %d segments", len(encoders))
	}
	for _, e := range slices.Backward(encoders) {
		check(e.Flush())
	}
	check(w.Close())
	data, err := os.ReadFile(file.Name())
	check(err)
	return data
}

func TestSegmentsMakeTheSameFileInAnyOrder(t *testing.T) {
	h := picture.Header{Width: 1501, Height: 70, Channels: picture.NameChannels(sample.U16, 3, picture.RGB, -1)}
	want := picturetest.Random(rand.New(rand.NewPCG(5, 6)), h)
	compressible := want.Band(20, 45)
	for i := range compressible.Rows * compressible.Pitch {
		compressible.Data[compressible.Start+i] &= 3
	}
	for _, level := range []int{0, 6} {
		options := picture.WriteOptions{Level: level}
		file, err := want.Write(Create, options)
		if err != nil {
			t.Fatal(err)
		}
		compare(t, want, file)
		if !bytes.Equal(file, writeBackward(t, want, options)) {
			t.Errorf("level %d: the file depends on the order of encoding", level)
		}
	}
}
