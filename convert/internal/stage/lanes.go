package stage

import (
	"github.com/imgconv/imgconv/internal/buffer"
	"github.com/imgconv/imgconv/internal/kernel"
	"github.com/imgconv/imgconv/internal/picture"
	"github.com/imgconv/imgconv/internal/shuffle"
)

// A laneBuffer presents a patch of a band as a dense lane for each channel: in place
// where the channel is dense already, and otherwise through a copy.
type laneBuffer struct {
	memory *buffer.Set
	copies []byte
	lanes  [][]byte
	row    [][]byte
	flat   [1]picture.Plane
}

// interleaved reports whether a row is nothing but pixels of one sample size,
// with their channels in order.
func interleaved(band *picture.Band) bool {
	size := band.Planes[0].Size
	for i, p := range band.Planes {
		if p != (picture.Plane{Offset: i * size, Step: len(band.Planes) * size, Size: size}) {
			return false
		}
	}
	return true
}

// flatten views an interleaved band as a wider one of a single channel.
func (s *laneBuffer) flatten(band picture.Band) picture.Band {
	size := band.Planes[0].Size
	s.flat[0] = picture.Plane{Step: size, Size: size}
	band.Width *= len(band.Planes)
	band.Planes = s.flat[:]
	return band
}

func dense(band *picture.Band, channel int, b patch) bool {
	p := band.Planes[channel]
	return p.Step == p.Size && (b.rows == 1 || band.Pitch == b.width*p.Size)
}

// place returns the patch's lanes, without filling the copies.
func (s *laneBuffer) place(band *picture.Band, b patch) [][]byte {
	const cacheLine = 64
	pixels, bytes := b.width*b.rows, 0
	for _, p := range band.Planes {
		bytes += pixels*p.Size + cacheLine
	}
	s.lanes = s.lanes[:0]
	next := 0
	for c, p := range band.Planes {
		size := pixels * p.Size
		if dense(band, c, b) {
			s.lanes = append(s.lanes, band.At(c, b.x, b.y)[:size])
			continue
		}
		s.copies = s.memory.Resize(s.copies, bytes)
		s.lanes = append(s.lanes, s.copies[next:][:size])
		next += (size + cacheLine - 1) &^ (cacheLine - 1)
	}
	return s.lanes
}

// gather returns the patch's lanes, with at least the wanted ones filled.
func (s *laneBuffer) gather(band *picture.Band, b patch, wanted []kernel.Input) [][]byte {
	s.place(band, b)
	together := len(band.Planes) > 1 && interleaved(band)
	for y := range b.rows {
		row := s.rowOf(b, y)
		if together {
			shuffle.Split(row, band.At(0, b.x, b.y+y)[:len(row)*len(row[0])], band.Planes[0].Size)
			continue
		}
		for _, input := range wanted {
			if c := input.Channel; c >= 0 && !dense(band, c, b) {
				p := band.Planes[c]
				shuffle.Stride(row[c], p.Size, band.At(c, b.x, b.y+y), p.Step, p.Size, b.width)
			}
		}
	}
	return s.lanes
}

// scatter writes the copies that place returned back to the band.
func (s *laneBuffer) scatter(band *picture.Band, b patch) {
	together := len(band.Planes) > 1 && interleaved(band)
	for y := range b.rows {
		row := s.rowOf(b, y)
		if together {
			shuffle.Join(band.At(0, b.x, b.y+y)[:len(row)*len(row[0])], row, band.Planes[0].Size)
			continue
		}
		for c, p := range band.Planes {
			if !dense(band, c, b) {
				shuffle.Stride(band.At(c, b.x, b.y+y), p.Step, row[c], p.Size, p.Size, b.width)
			}
		}
	}
}

// rowOf returns each lane's share of one of the patch's rows.
func (s *laneBuffer) rowOf(b patch, y int) [][]byte {
	if b.rows == 1 {
		return s.lanes
	}
	s.row = s.row[:0]
	for _, lane := range s.lanes {
		size := len(lane) / b.rows
		s.row = append(s.row, lane[y*size:][:size])
	}
	return s.row
}
