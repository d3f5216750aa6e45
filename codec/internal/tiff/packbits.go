package tiff

import (
	"bytes"
	"io"
)

// An unpacker decodes PackBits. A run may cross the end of a row.
type unpacker struct {
	src     byteSource
	block   bytes.Reader
	left    int // bytes of the current run
	repeats bool
	value   byte
}

func (u *unpacker) decompress(dst, src []byte) error {
	u.block.Reset(src)
	return streamBlock(u, dst, &u.block)
}

func (u *unpacker) start(src byteSource) error {
	u.src, u.left = src, 0
	return nil
}

func (*unpacker) finish() error { return nil }

// Read delivers from one run.
func (u *unpacker) Read(dst []byte) (n int, err error) {
	for u.left == 0 {
		if err := u.nextRun(); err != nil {
			return 0, err
		}
	}
	dst = dst[:min(len(dst), u.left)]
	u.left -= len(dst)
	if !u.repeats {
		return io.ReadFull(u.src, dst)
	}
	for i := range dst {
		dst[i] = u.value
	}
	return len(dst), nil
}

func (u *unpacker) nextRun() error {
	const noRun = 128
	control, err := u.src.ReadByte()
	switch {
	case err != nil:
	case control < noRun:
		u.left, u.repeats = int(control)+1, false
	case control > noRun:
		u.left, u.repeats = 257-int(control), true
		u.value, err = u.src.ReadByte()
	}
	return err
}
