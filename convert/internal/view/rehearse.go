package view

import (
	"context"
	"sync"

	"github.com/imgconv/imgconv/internal/buffer"
	"github.com/imgconv/imgconv/internal/picture"
)

// Prevalidated presents a page that fails at its first row if stored, the page that
// it is a view of opened anew, fails at any.
func Prevalidated(ctx context.Context, page, stored picture.Reader) picture.Reader {
	return rehearsed{page, sync.OnceValue(func() error {
		return EachBand(ctx, stored, 0, func(picture.Band) error { return nil })
	})}
}

type rehearsed struct {
	picture.Reader
	check func() error
}

func (r rehearsed) NewDecoder(memory *buffer.Set) picture.Decoder {
	return rehearser{r.Reader.NewDecoder(memory), r.check}
}

type rehearser struct {
	picture.Decoder
	check func() error
}

func (r rehearser) Decode(y, rows int) (picture.Band, error) {
	if err := r.check(); err != nil {
		return picture.Band{}, err
	}
	return r.Decoder.Decode(y, rows)
}
