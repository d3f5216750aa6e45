package lzma

import (
	"bytes"
	"strings"
	"testing"
)

func TestDeltaFilter(t *testing.T) {
	distance := must(parseXZFilters(0x41, []byte{0x81, 1, xzDelta, 1, 1, xzLZMA2, 1, 0}))
	r, got := deltaReader{source: strings.NewReader("\x01\x02\x03\x04\xff"), distance: byte(distance)}, make([]byte, 5)
	if must(r.Read(got)); !bytes.Equal(got, []byte{1, 2, 4, 6, 3}) {
		t.Errorf("got %v", got)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
