package pipeline

import (
	"github.com/imgconv/imgconv/convert/internal/plan"
	"github.com/imgconv/imgconv/internal/buffer"
	"github.com/imgconv/imgconv/internal/kernel"
	"github.com/imgconv/imgconv/internal/picture"
)

// SideBySide presents pages of one size, each converted by its plan, as one page
// with the channels of all.
func SideBySide(backend kernel.Backend, pages []picture.Reader, plans []*plan.Plan) (picture.Reader, error) {
	s := &sideBySide{pages: pages, header: picture.Header{Width: plans[0].Header.Width, Height: plans[0].Header.Height}}
	for i, p := range plans {
		kernels, err := Compile(backend, p)
		if err != nil {
			return nil, err
		}
		access := pages[i].Access()
		s.kernels, s.header.Channels = append(s.kernels, kernels), append(s.header.Channels, p.Header.Channels...)
		s.access = picture.Access{Rows: max(s.access.Rows, access.Rows), Sequential: s.access.Sequential || access.Sequential}
	}
	if s.access.Sequential {
		s.access.Rows = 1
	}
	return s, nil
}

type sideBySide struct {
	pages   []picture.Reader
	kernels []*Kernels
	header  picture.Header
	access  picture.Access
}

func (s *sideBySide) Header() *picture.Header { return &s.header }
func (s *sideBySide) Access() picture.Access  { return s.access }

func (s *sideBySide) NewDecoder(memory *buffer.Set) picture.Decoder {
	d := &joiner{Canvas: picture.NewCanvas(&s.header, picture.Planar(&s.header, s.header.Width), memory)}
	for i, page := range s.pages {
		d.decoders, d.transfers = append(d.decoders, page.NewDecoder(memory)), append(d.transfers, newTransfer(s.kernels[i], memory))
	}
	return d
}

type joiner struct {
	picture.Canvas
	decoders  []picture.Decoder
	transfers []*transfer
}

func (j *joiner) Decode(y, rows int) (picture.Band, error) {
	j.Resize(rows)
	rest := j.Band
	for i, t := range j.transfers {
		src, err := j.decoders[i].Decode(y, rows)
		if err != nil {
			return src, &SideError{i, err}
		}
		dst := rest
		dst.Planes, rest.Planes = rest.Planes[:len(t.inputs)], rest.Planes[len(t.inputs):]
		if err := t.run(dst, src, new(kernel.Counts)); err != nil {
			return src, err
		}
	}
	return j.Band, nil
}

// A SideError says which of the pages could not be read.
type SideError struct {
	Side int
	Err  error
}

func (e *SideError) Error() string { return e.Err.Error() }
func (e *SideError) Unwrap() error { return e.Err }
