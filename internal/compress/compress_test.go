package compress

import (
	"bytes"
	"io"
	"testing"

	"github.com/imgconv/imgconv/internal/buffer"
	"github.com/imgconv/imgconv/internal/compress/block"
	"github.com/imgconv/imgconv/internal/sample"
)

func TestEveryEncoderIsUndoneByItsDecoder(t *testing.T) {
	shape := block.Shape{Width: 200, Rows: 16, Channels: []block.Channel{{Type: sample.F16}, {Type: sample.F32}}}
	want := make([]byte, shape.Bytes())
	for i := range want {
		want[i] = byte(i / 7 % 5)
	}
	for method, coder := range coders {
		if coder.NewEncoder == nil {
			continue
		}
		params, got := &Params{MaxBytes: len(want)}, make([]byte, len(want))
		stored := coder.NewEncoder(params).Append(make([]byte, 0, coder.Bound(len(want))), want, shape)
		decoder := coder.NewDecoder(params, new(buffer.Set))
		if err := decoder.Decode(got, stored, shape); err != nil || !bytes.Equal(got, want) || len(stored) >= len(want) {
			t.Errorf("%s: %d bytes do not come back from %d (%v)", method, len(want), len(stored), err)
		}
		if decoder.Decode(got, stored[:len(stored)/2], shape) == nil {
			t.Errorf("%s: half of a block was accepted", method)
		}
		if stream, ok := decoder.(StreamDecoder); ok {
			clear(got)
			if err := stream.Start(bytes.NewReader(stored)); err != nil {
				t.Fatal(err)
			}
			if _, err := io.ReadFull(stream, got); err != nil || stream.Finish() != nil || !bytes.Equal(got, want) {
				t.Errorf("%s: the stream differs (%v)", method, err)
			}
		}
	}
}
