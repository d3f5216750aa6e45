package view

import (
	"context"
	"os"
	"sync"

	"github.com/imgconv/imgconv/internal/buffer"
	"github.com/imgconv/imgconv/internal/files"
	"github.com/imgconv/imgconv/internal/picture"
)

// spooled gives random access to a sequential page, through a temporary file.
type spooled struct {
	picture.Reader
	ctx  context.Context
	load sync.Once
	file *os.File
	err  error
}

func (s *spooled) Access() picture.Access { return picture.Access{Rows: 1} }

func (s *spooled) NewDecoder(memory *buffer.Set) picture.Decoder {
	return &unspooler{s, newCanvas(s.Header(), memory)}
}

func (s *spooled) fill() {
	if s.file, s.err = files.NewScratch(); s.err != nil {
		return
	}
	context.AfterFunc(s.ctx, func() { _ = s.file.Close() }) // it holds nothing to keep
	s.err = eachStrip(s.ctx, s.Reader, func(strip picture.Band) error {
		_, err := s.file.Write(strip.Data)
		return err
	})
}

type unspooler struct {
	*spooled
	canvas
}

func (u *unspooler) Decode(y, rows int) (picture.Band, error) {
	if u.load.Do(u.fill); u.err != nil {
		return picture.Band{}, u.err
	}
	u.Resize(rows)
	_, err := u.file.ReadAt(u.Data, int64(y)*int64(u.Pitch))
	return u.Band, err
}
