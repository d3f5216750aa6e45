package png

import (
	"bytes"
	"io"
	"math"
	"strings"
	"unicode/utf8"

	"github.com/klauspost/compress/zlib"

	"github.com/imgconv/imgconv/codec/internal/deflate"
	"github.com/imgconv/imgconv/internal/picture"
)

const (
	inchesPerMetre = 1 / 0.0254
	perMetre       = 1 // the unit of a pHYs chunk
	maxMetadata    = 4 << 20
)

// A text is a field of the metadata, under PNG's keyword for it.
type text struct {
	keyword string
	value   *string
}

func texts(c *picture.Metadata) []text {
	return []text{
		{"imgconv:settings", &c.Settings},
		{"Author", &c.Artist}, {"Copyright", &c.Copyright}, {"Creation Time", &c.Date}, {"Description", &c.Description},
	}
}

func (w *chunkWriter) putMetadata(h *picture.Header) {
	if h.ICC != nil {
		w.put("iCCP", new(deflate.Encoder).Append([]byte("ICC profile\x00\x00"), h.ICC, 0, deflate.Shape{}))
	}
	if x, y := math.Round(h.XResolution*inchesPerMetre), math.Round(h.YResolution*inchesPerMetre); min(x, y) >= 1 && max(x, y) <= math.MaxInt32 {
		w.put("pHYs", append(be.AppendUint32(be.AppendUint32(nil, uint32(x)), uint32(y)), perMetre))
	}
	for _, t := range texts(&h.Metadata) {
		if *t.value != "" { // uncompressed, in no particular language
			w.put("iTXt", []byte(t.keyword+"\x00\x00\x00\x00\x00"+strings.ToValidUTF8(*t.value, "\ufffd")))
		}
	}
}

// takeMetadata reads an optional chunk. One that is malformed says nothing.
func takeMetadata(h *picture.Header, name string, data []byte) {
	keyword, rest, _ := bytes.Cut(data, []byte{0})
	var value []byte
	switch {
	case name == "pHYs" && len(data) == 9 && data[8] == perMetre:
		h.XResolution, h.YResolution = float64(be.Uint32(data))/inchesPerMetre, float64(be.Uint32(data[4:]))/inchesPerMetre
	case name == "iCCP" && len(rest) > 1:
		if stream, err := zlib.NewReader(bytes.NewReader(rest[1:])); err == nil {
			if profile, err := io.ReadAll(io.LimitReader(stream, maxMetadata)); err == nil && len(profile) < maxMetadata {
				h.ICC = profile
			}
		}
	case name == "tEXt":
		for _, latin1 := range rest {
			value = utf8.AppendRune(value, rune(latin1))
		}
	case name == "iTXt" && len(rest) > 2 && rest[0] == 0:
		if parts := bytes.SplitN(rest[2:], []byte{0}, 3); len(parts) == 3 {
			value = parts[2]
		}
	}
	for _, t := range texts(&h.Metadata) {
		if t.keyword == string(keyword) && value != nil {
			*t.value = string(value)
		}
	}
}
