package jpeg

import (
	"bytes"
	"io"
	"strings"
	"testing"
)

func TestFillBytesBeforeARestartOfTwoComponents(t *testing.T) {
	// A frame of 16 x 8 that restarts after each unit. Every quantum is 8, so a DC coefficient
	// is a level. The DC codes 0 and 1 take no bits and one bit, and the AC code 0 ends a unit.
	header := "\xff\xd8\xff\xdb\x00\x43\x00" + strings.Repeat("\x08", 64) +
		"\xff\xc0\x00\x0e\x08\x00\x08\x00\x10\x02\x01\x11\x00\x02\x11\x00" +
		"\xff\xc4\x00\x15\x00\x02" + strings.Repeat("\x00", 15) + "\x00\x01" +
		"\xff\xc4\x00\x14\x10\x01" + strings.Repeat("\x00", 15) + "\x00" +
		"\xff\xdd\x00\x04\x00\x01\xff\xda\x00\x0a\x02\x01\x00\x02\x00\x00\x3f\x00"
	const plusOneAndZero, zeroAndMinusOne = "\xc7", "\x27"
	want := bytes.Repeat(append(bytes.Repeat([]byte{129, 128}, 8), bytes.Repeat([]byte{128, 127}, 8)...), 8)
	for fill := range 3 {
		stream := header + plusOneAndZero + strings.Repeat("\xff", fill) + "\xff\xd0" + zeroAndMinusOne + "\xff\xd9"
		rows, err := NewReader(strings.NewReader(stream), &Options{Width: 16, Height: 8, Samples: 2})
		got := make([]byte, len(want))
		if err == nil {
			_, err = io.ReadFull(rows, got)
		}
		if err != nil || !bytes.Equal(got, want) {
			t.Errorf("with %d fill bytes the first row is %d, error %v", fill, got[:32], err)
		}
	}
}
