package stage

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/imgconv/imgconv/internal/buffer"
	"github.com/imgconv/imgconv/internal/picture"
	"github.com/imgconv/imgconv/internal/picture/picturetest"
	"github.com/imgconv/imgconv/internal/sample"
)

// page serves a picture, and as a sequential one refuses to go backward.
type page struct {
	*picturetest.Picture
	sequential bool
	next       int
}

func (p *page) Header() *picture.Header                { return &p.Picture.Header }
func (p *page) Access() picture.Access                 { return picture.Access{Rows: 1, Sequential: p.sequential} }
func (p *page) NewDecoder(*buffer.Set) picture.Decoder { return p }

func (p *page) Decode(y, rows int) (picture.Band, error) {
	if p.sequential && y != p.next {
		return picture.Band{}, picture.ErrUsage
	}
	p.next = y + rows
	band := p.Band(y, rows)
	band.Data = slices.Clone(band.Data)
	return band, nil
}

func newChain(t *testing.T) *Chain {
	chain := &Chain{ctx: t.Context(), Final: new(Kernels)}
	t.Cleanup(func() { chain.Close() })
	return chain
}

func TestOrientations(t *testing.T) {
	const w, h = 45, 83
	source := picturetest.Random(rand.New(rand.NewPCG(1, 2)), picture.Header{
		Width: w, Height: h, Channels: picture.NameChannels(sample.U16, 3, picture.RGB, -1),
		Metadata: picture.Metadata{Geo: &picture.Geo{PixelScale: []float64{30, 20, 0}, Tiepoints: []float64{1, 2, 0, 500, 4000, 0}}},
	})
	// Where the stored pixel (5, 7) is shown, from the definitions in TIFF 6.0.
	shown := [][2]int{2: {w - 6, 7}, {w - 6, h - 8}, {5, h - 8}, {7, 5}, {h - 8, 5}, {h - 8, w - 6}, {7, w - 6}}
	for orientation := 2; orientation <= 8; orientation++ {
		for _, sequential := range []bool{false, true} {
			turned, _ := Upright(orientation).open(newChain(t), &page{Picture: source, sequential: sequential})
			got, err := picturetest.Decode(turned)
			if err != nil {
				t.Fatal(err)
			}
			x, y := shown[orientation][0], shown[orientation][1]
			if !slices.Equal(got.Pixels[y*got.RowBytes()+6*x:][:6], source.Pixels[7*source.RowBytes()+6*5:][:6]) {
				t.Errorf("orientation %d: the pixel is not at %d, %d", orientation, x, y)
			}
			m, u, v := got.Geo.Transformation, float64(x)+0.5, float64(y)+0.5
			if east, north := m[0]*u+m[1]*v+m[3], m[4]*u+m[5]*v+m[7]; east != 635 || north != 3890 {
				t.Errorf("orientation %d: the pixel's centre moved to %v, %v", orientation, east, north)
			}
		}
	}
}

func TestAFlipFollowsGDAL(t *testing.T) {
	flip := Turn{ReverseRows: true}
	negative := flip.geo(&picture.Geo{PixelScale: []float64{30, -30, 0}, Tiepoints: []float64{0, 0, 0, 0, 600, 0}}, 3, 2)
	if m := negative.Transformation; m[5] != 30 || m[7] != 540 {
		t.Errorf("a negative scale gives %v", m)
	}
	points := flip.geo(&picture.Geo{PixelScale: []float64{0, 0, 0}, Tiepoints: []float64{1, 0.5, 0, 8, 9, 0}}, 3, 2)
	if !slices.Equal(points.Tiepoints, []float64{1, 1.5, 0, 8, 9, 0}) {
		t.Errorf("control points became %v", points.Tiepoints)
	}
}

func TestRPCsFollowEveryOrientation(t *testing.T) {
	// Constant polynomials that put the ground at column 5, row 7 of 45x83.
	rpc := make([]float64, picture.RPCSize)
	rpc[2], rpc[3], rpc[7], rpc[8], rpc[12], rpc[32], rpc[52], rpc[72] = 1, 3, 2, 4, 3, 1, 1, 2
	for orientation, want := range map[int][2]float64{2: {39, 7}, 4: {5, 75}, 5: {7, 5}, 6: {75, 5}, 7: {75, 39}} {
		r := Upright(orientation).Describe(&picture.Header{Width: 45, Height: 83, Metadata: picture.Metadata{RPC: rpc}}).RPC
		if got := [2]float64{r[3] + r[8]*r[52]/r[72], r[2] + r[7]*r[12]/r[32]}; got != want {
			t.Errorf("orientation %d: got %v, want %v", orientation, got, want)
		}
	}
}
