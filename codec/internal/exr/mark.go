package exr

import (
	"bufio"
	"encoding/binary"
	"io"

	"github.com/imgconv/imgconv/internal/picture"
)

// WrittenByImgconv reports whether the first header holds the fingerprint of
// imgconv's options. It reads no further, so it also works on a file that is cut short.
func WrittenByImgconv(source picture.Source) bool {
	const headerStart = 8
	r := bufio.NewReader(io.NewSectionReader(source, headerStart, source.Size()-headerStart))
	for {
		name, err := r.ReadSlice(0)
		if err != nil || len(name) == 1 {
			return false
		}
		if string(name) == settingsName+"\x00" {
			return true
		}
		var size int32
		if _, err := r.ReadSlice(0); err != nil || binary.Read(r, binary.LittleEndian, &size) != nil {
			return false
		}
		if _, err := r.Discard(int(size)); err != nil {
			return false
		}
	}
}
