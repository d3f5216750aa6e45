package npy

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"strings"

	"github.com/imgconv/imgconv/codec/internal/raw"
	"github.com/imgconv/imgconv/internal/picture"
	"github.com/imgconv/imgconv/internal/sample"
)

// Create writes a version 1.0 file whose samples start on a 64-byte boundary.
func Create(sink picture.Sink, header *picture.Header, options picture.WriteOptions) (picture.Writer, error) {
	array := raw.Describe(header, options)
	shape := fmt.Sprintf("%d, %d, %d", array.Height, array.Width, array.Channels)
	if array.Planar {
		shape = fmt.Sprintf("%d, %d, %d", array.Channels, array.Height, array.Width)
	}
	if axes := options.Axes; options.Hyperstack && axes != nil {
		shape = fmt.Sprintf("%d, %d, %s", axes.Lengths[picture.AxisT], axes.Lengths[picture.AxisZ], shape)
	} else if options.Stack {
		shape = fmt.Sprintf("%d, %s", array.Pages, shape)
	}
	code := cmp.Or(codes[array.Type], codes[sample.U16]) // NumPy has no unit16, so its codes are stored as u16.
	text := fmt.Sprintf("{'descr': '<%s', 'fortran_order': False, 'shape': (%s), }", code, shape)
	head := append([]byte(magic), 1, 0)
	text += strings.Repeat(" ", -(len(head)+2+len(text)+1)&63) + "\n"
	head = append(binary.LittleEndian.AppendUint16(head, uint16(len(text))), text...)
	array.Offset = int64(len(head))
	return array.Create(sink, header, func() error {
		_, err := sink.WriteAt(head, 0)
		return err
	}), nil
}
