package stage

import (
	"sync"

	"github.com/imgconv/imgconv/internal/buffer"
	"github.com/imgconv/imgconv/internal/picture"
)

// prevalidated decodes the whole stored page once before it returns a row, so that
// a tiny damaged file fails before a large output is made of it.
func (c *Chain) prevalidated(reader picture.Reader) picture.Reader {
	return prevalidatedReader{derived{reader, reader.Header()}, sync.OnceValue(func() error {
		stored, err := c.page.Open()
		if err != nil {
			return err
		}
		if verifier, ok := stored.(picture.Verifier); ok {
			return verifier.Verify()
		}
		return EachBand(c.ctx, stored, 0, func(picture.Band) error { return nil })
	})}
}

type prevalidatedReader struct {
	derived
	validate func() error
}

func (r prevalidatedReader) NewDecoder(memory *buffer.Set) picture.Decoder {
	return prevalidatedDecoder{r.input.NewDecoder(memory), r.validate}
}

type prevalidatedDecoder struct {
	input    picture.Decoder
	validate func() error
}

func (d prevalidatedDecoder) Decode(y, rows int) (picture.Band, error) {
	if err := d.validate(); err != nil {
		return picture.Band{}, err
	}
	return d.input.Decode(y, rows)
}
