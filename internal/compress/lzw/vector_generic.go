//go:build !amd64

package lzw

func unpackVectors([]uint16, []byte, uint, uint, uint) uint { return 0 }

func (d *Decoder) expandVectors(dst []byte, stop uint) (written, next uint) {
	return d.expandShort(dst, stop)
}
