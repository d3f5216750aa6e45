package tiff

import (
	"bytes"
	"encoding/binary"
	"image"
	"reflect"
	"testing"

	peer "golang.org/x/image/tiff"

	"github.com/imgconv/imgconv/codec/internal/tiff/tifftest"
	"github.com/imgconv/imgconv/internal/buffer"
	"github.com/imgconv/imgconv/internal/picture"
	"github.com/imgconv/imgconv/internal/sample"
)

// sparseFile keeps what is written, except runs of more than a megabyte.
type sparseFile struct {
	pieces map[int64][]byte
	size   int64
}

func (f *sparseFile) WriteAt(b []byte, offset int64) (int, error) {
	if len(b) <= 1<<20 {
		f.pieces[offset] = bytes.Clone(b)
	}
	f.size = max(f.size, offset+int64(len(b)))
	return len(b), nil
}

func (f *sparseFile) ReadAt(b []byte, offset int64) (int, error) {
	for start, piece := range f.pieces {
		if skip := offset - start; skip < int64(len(piece)) && -skip < int64(len(b)) {
			copy(b[max(-skip, 0):], piece[max(skip, 0):])
		}
	}
	return len(b), nil
}

func (f *sparseFile) Size() int64 { return f.size }

func (f *sparseFile) bytes() []byte {
	b := make([]byte, f.size)
	_, _ = f.ReadAt(b, 0)
	return b
}

// writePages gives each page in two bands. A nil page is left as it comes.
func writePages(t *testing.T, h *picture.Header, pages ...[]byte) *sparseFile {
	t.Helper()
	must := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	f := &sparseFile{pieces: map[int64][]byte{}}
	w, err := Create(f, h, picture.WriteOptions{Pages: len(pages)})
	must(err)
	e := w.NewEncoder(new(buffer.Set))
	for page, pixels := range pages {
		for y, rows := range []int{1, h.Height - 1} {
			pixels = pixels[copy(e.Band(page, y, rows).Data, pixels):]
			must(e.Encode())
		}
		must(e.Flush())
	}
	must(w.Close())
	return f
}

func TestWrittenStacksReadBack(t *testing.T) {
	for kind := sample.U8; kind <= sample.F64; kind++ {
		h := &picture.Header{
			Width: 131, Height: 67, Channels: picture.NameChannels(kind, 5, picture.RGB, 4),
			Alpha: picture.Straight + picture.Alpha(kind%2), Nodata: new(-3.4028234663852886e38),
		}
		h.Geo = &picture.Geo{Tiepoints: []float64{0, 0, 0, 1.5, 2, 0}, Keys: []uint16{1, 1, 0, 0}, ASCII: "WGS 84|x"}
		pixels := tifftest.Pattern(2 * h.Height * h.RowBytes())
		first, second := pixels[:len(pixels)/2], pixels[len(pixels)/2:]
		f := writePages(t, h, first, second)
		checkPages(t, f.bytes(), first, second)
		got := *mustOpen(t, f, 1).Header()
		if got.Storage = ""; !reflect.DeepEqual(&got, h) || !WrittenByImgconv(f) {
			t.Errorf("got %+v, want %+v from imgconv", got, h)
		}
	}
	if WrittenByImgconv(bytes.NewReader(tagged(1, tifftest.Tags{305: tifftest.Text("other")}))) {
		t.Error("another program's file passes for ours")
	}
}

func TestAnotherReaderOpensWhatIsWritten(t *testing.T) {
	h := &picture.Header{Width: 301, Height: 200, Channels: picture.NameChannels(sample.U16, 4, picture.RGB, 3), Alpha: picture.Straight}
	pixels := tifftest.Pattern(h.Height * h.RowBytes())
	decoded, err := peer.Decode(bytes.NewReader(writePages(t, h, pixels).bytes()))
	got, ok := decoded.(*image.NRGBA64)
	if !ok {
		t.Fatalf("got %T (%v)", decoded, err)
	}
	for i, want := range sample.View[uint16](pixels) {
		if value := binary.BigEndian.Uint16(got.Pix[2*i:]); value != want {
			t.Fatalf("sample %d is %d, want %d", i, value, want)
		}
	}
}

func TestLargeFilesAreBigTIFF(t *testing.T) {
	h := &picture.Header{Width: 2048, Height: 2048, Channels: picture.NameChannels(sample.F32, 1, picture.Grey, -1)}
	for count, want := range map[int]variant{255: classic, 258: bigTIFF} {
		pages := make([][]byte, count)
		p := mustOpen(t, writePages(t, h, pages...), count-1).(*page)
		if offset, _ := p.extent(0); p.variant != want || offset != dataStart+int64(count-1)<<24 {
			t.Errorf("%d pages: version %d, and the last is at %d", count, p.version, offset)
		}
	}
}
