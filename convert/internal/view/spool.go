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

// newScratch returns a temporary file that lasts until ctx is done.
func newScratch(ctx context.Context) (*os.File, error) {
	file, err := files.NewScratch()
	if err == nil {
		context.AfterFunc(ctx, func() { _ = file.Close() }) // it holds nothing to keep
	}
	return file, err
}

func (s *spooled) fill() {
	if s.file, s.err = newScratch(s.ctx); s.err != nil {
		return
	}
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
