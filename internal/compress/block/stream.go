package block

import "io"

// A Stream is the compressed bytes of one block. It is already buffered, so
// reading a byte at a time is cheap.
type Stream interface {
	io.Reader
	io.ByteReader
}

// NewRowReader delivers a block that is decoded a row at a time. It calls next
// to fill each row of rowBytes bytes.
func NewRowReader(rowBytes int, next func(row []byte) error) io.Reader {
	return &rowReader{row: make([]byte, rowBytes), next: next}
}

type rowReader struct {
	row, unread []byte
	next        func(row []byte) error
}

func (r *rowReader) Read(dst []byte) (int, error) {
	if len(r.unread) == 0 {
		if err := r.next(r.row); err != nil {
			return 0, err
		}
		r.unread = r.row
	}
	n := copy(dst, r.unread)
	r.unread = r.unread[n:]
	return n, nil
}
