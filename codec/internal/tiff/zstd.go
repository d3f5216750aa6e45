package tiff

import (
	"bytes"
	"errors"
	"io"
	"math/bits"

	"github.com/klauspost/compress/zstd"
)

const minZstdWindowLog, maxZstdWindowLog = 20, 30

type zstdDecoder struct {
	*zstd.Decoder
	windowLog int // enough for a whole block
}

func newZstdDecoder(p *page) decompressor {
	log := min(max(bits.Len(uint(p.mostDecoded())), minZstdWindowLog), maxZstdWindowLog)
	// Only an invalid option fails. With no concurrency there is nothing to close.
	d, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderLowmem(true),
		zstd.WithDecoderMaxWindow(1<<log), zstd.WithDecodeAllCapLimit(true))
	return &zstdDecoder{d, log}
}

func (z *zstdDecoder) decompress(dst, src []byte) error {
	if out, err := z.DecodeAll(src, dst[:0:len(dst)]); err == nil && len(out) == len(dst) {
		copy(dst, out)
		return nil
	}
	// Only a stream can stop short of the block's end.
	return streamBlock(z, dst, bytes.NewReader(src))
}

// start narrows the window that the frame asks for. A writer that is not told
// the size asks for up to 128 MiB, but no match reaches outside the block.
func (z *zstdDecoder) start(src byteSource) error {
	const descriptor, window, singleSegment = 4, 5, 0x20
	head := make([]byte, window+1)
	if _, err := io.ReadFull(src, head); err != nil {
		return err
	}
	if head[descriptor]&singleSegment == 0 {
		head[window] = min(head[window], byte(z.windowLog-10)<<3)
	}
	return z.Reset(io.MultiReader(bytes.NewReader(head), src))
}

// finish ignores any padding after the frame.
func (z *zstdDecoder) finish() error {
	if _, err := io.CopyN(io.Discard, z.Decoder, 1<<z.windowLog); errors.Is(err, zstd.ErrCRCMismatch) {
		return err
	}
	return nil
}
