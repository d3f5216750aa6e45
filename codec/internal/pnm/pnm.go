// Package pnm reads Netpbm's grey and colour maps (PGM and PPM, binary or plain)
// and portable float maps (PFM).
package pnm

import (
	"fmt"
	"math"
	"math/bits"
	"strconv"
	"strings"

	"github.com/imgconv/imgconv/codec/internal/raw"
	"github.com/imgconv/imgconv/internal/picture"
	"github.com/imgconv/imgconv/internal/sample"
)

// Sniff recognises the signatures.
func Sniff(head []byte) bool {
	return len(head) > 2 && head[0] == 'P' && strings.ContainsRune("2356Ff", rune(head[1])) && (isSpace(head[2]) || head[2] == '#')
}

// An image is one of the pictures that a file holds end to end.
type image struct {
	raw.Array
	plain  bool // the samples are decimal text
	maxval int
	scale  float64 // of a PFM: the physical amount that a sample of 1 stands for
}

type file struct {
	source picture.Source
	images []image
}

// Open finds the file's pictures.
func Open(source picture.Source, _ picture.ReadOptions) (picture.File, error) {
	f := &file{source: source}
	for offset := int64(0); len(f.images) < picture.MaxPages; {
		next, err := readImage(source, offset)
		if err != nil {
			return nil, err
		}
		f.images, offset = append(f.images, next), next.End()
		var head [3]byte
		if n, _ := source.ReadAt(head[:], offset); next.plain || !Sniff(head[:n]) {
			return f, nil
		}
	}
	return nil, fmt.Errorf("%w: more than the limit of %d pages", picture.ErrLimit, picture.MaxPages)
}

func readImage(source picture.Source, offset int64) (image, error) {
	s := newScanner(source, offset)
	kind := s.word()
	i := image{Array: raw.Array{Width: s.number(), Height: s.number(), Channels: 1, Pages: 1, Type: sample.U8, BigEndian: true}}
	if kind == "P3" || kind == "P6" || kind == "PF" {
		i.Channels = len(picture.RGB)
	}
	if kind == "PF" || kind == "Pf" {
		// The sign is the byte order. Programs disagree on how to apply the size.
		scale, err := strconv.ParseFloat(s.word(), 64)
		if err != nil || scale == 0 {
			s.fail("the scale is not a number other than 0")
		}
		i.Type, i.BigEndian, i.scale = sample.F32, scale > 0, math.Abs(scale)
	} else if i.maxval = s.number(); i.maxval < 1 || i.maxval > 65535 {
		s.fail(fmt.Sprintf("the greatest value is %d, not 1 to 65535", i.maxval))
	} else if i.maxval > 255 {
		i.Type = sample.U16
	}
	if s.err != nil {
		return i, s.err
	}
	i.Offset, i.plain = s.offset, kind == "P2" || kind == "P3"
	stored := i.Array
	if i.plain {
		stored.Type = sample.U8 // a sample takes a digit at least
	} else if s.last == '\r' && i.Check(source) == nil && source.Size() == i.End()+1 {
		i.Offset++ // a header written in Windows' text mode ends with two bytes
	}
	return i, stored.Check(source)
}

func (f *file) Pages() int { return len(f.images) }

func (f *file) Page(index int) (picture.Reader, error) {
	i := f.images[index]
	h := i.Header()
	if i.Type == sample.F32 {
		h.Orientation = picture.BottomUp
		if i.scale != 1 {
			h.Warnings = []string{fmt.Sprintf("the PFM's scale of %g is not applied: the samples are read as they are stored", i.scale)}
		}
	} else {
		h.Bits, h.White = bits.Len(uint(i.maxval))%i.Type.Bits(), float64(i.maxval)
	}
	if i.plain {
		h.Storage = "decimal text"
		return &plainReader{h, newScanner(f.source, i.Offset), i.maxval}, nil
	}
	return i.Open(f.source, h).Page(0)
}
