// Package npy reads and writes NumPy's array files.
package npy

import (
	"bytes"

	"github.com/imgconv/imgconv/internal/sample"
)

const magic = "\x93NUMPY"

// codes are NumPy's names for the sample types, without the byte order.
var codes = map[sample.Type]string{
	sample.U8: "u1", sample.I8: "i1", sample.U16: "u2", sample.I16: "i2", sample.U32: "u4", sample.I32: "i4",
	sample.F16: "f2", sample.F32: "f4", sample.F64: "f8",
}

// Sniff reports whether a file starts with NumPy's signature.
func Sniff(head []byte) bool { return bytes.HasPrefix(head, []byte(magic)) }
