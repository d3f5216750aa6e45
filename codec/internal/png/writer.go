package png

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"

	"github.com/klauspost/compress/zlib"

	"github.com/imgconv/imgconv/codec/internal/raw"
	"github.com/imgconv/imgconv/internal/picture"
)

const (
	defaultLevel = 4
	dataBytes    = 256 << 10 // in an IDAT chunk
)

// Create writes grey or RGB, with or without alpha. The picture is one zlib
// stream, so it is compressed as it is flushed.
func Create(sink picture.Sink, header *picture.Header, options picture.WriteOptions) (picture.Writer, error) {
	h := ihdr{Width: uint32(header.Width), Height: uint32(header.Height), Depth: uint8(header.Channels[0].Type.Bits())}
	count := len(header.Channels)
	if count > 4 || count%2 == 0 && header.Index(picture.AlphaName) != count-1 {
		return nil, picture.Usage(fmt.Errorf("a PNG holds one or three channels and then A, not %q: choose with --channels", header.Names()))
	}
	h.Colour = []uint8{1: 0, hasAlpha, hasColour, hasColour | hasAlpha}[count]
	file := &chunkWriter{file: io.NewOffsetWriter(sink, 0)}
	_, file.err = io.WriteString(file.file, magic)
	fields, err := binary.Append(nil, be, h)
	if err != nil {
		return nil, err
	}
	file.put("IHDR", fields)
	file.putMetadata(header, h)
	data := bufio.NewWriterSize(file, dataBytes)
	if options.Level == 0 {
		options.Level = defaultLevel
	}
	stream, err := zlib.NewWriterLevel(data, options.Level)
	if err != nil {
		return nil, err
	}
	rows := &rowWriter{stream: stream, pixel: header.PixelBytes(), previous: make([]byte, header.RowBytes())}
	options.BigEndian = true
	return raw.Describe(header, options).Create(rows, header, func() error {
		err := errors.Join(stream.Close(), data.Flush())
		file.put("IEND", nil)
		return errors.Join(err, file.err)
	}), file.err
}

// A rowWriter takes whole rows in order, and filters them into a stream.
type rowWriter struct {
	stream             io.Writer
	pixel              int
	previous, filtered []byte
}

func (w *rowWriter) WriteAt(rows []byte, _ int64) (int, error) {
	for done := 0; done < len(rows); done += len(w.previous) {
		row := rows[done:][:len(w.previous)]
		w.filtered = append(append(w.filtered[:0], filterPaeth), row...)
		for i, up := range w.previous {
			if i >= w.pixel {
				up = paeth(row[i-w.pixel], up, w.previous[i-w.pixel])
			}
			w.filtered[1+i] -= up
		}
		if _, err := w.stream.Write(w.filtered); err != nil {
			return done, err
		}
		copy(w.previous, row)
	}
	return len(rows), nil
}

// A chunkWriter keeps its first error.
type chunkWriter struct {
	file  io.Writer
	chunk []byte
	err   error
}

func (w *chunkWriter) put(name string, data []byte) {
	if w.err == nil {
		w.chunk = append(append(be.AppendUint32(w.chunk[:0], uint32(len(data))), name...), data...)
		w.chunk = be.AppendUint32(w.chunk, crc32.ChecksumIEEE(w.chunk[4:]))
		_, w.err = w.file.Write(w.chunk)
	}
}

// Write makes an IDAT chunk.
func (w *chunkWriter) Write(data []byte) (int, error) {
	w.put("IDAT", data)
	return len(data), w.err
}
