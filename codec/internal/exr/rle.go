package exr

import (
	"github.com/imgconv/imgconv/codec/internal/exr/block"
	"github.com/imgconv/imgconv/internal/buffer"
	"github.com/imgconv/imgconv/internal/picture"
)

// A signed count n is followed by -n bytes to copy, or by one to repeat n+1 times.
const (
	minRun      = 3 // a shorter one saves nothing
	maxRun      = 128
	maxLiterals = 127
)

func newRLE(*picture.Header, int, *buffer.Set) compressor { return appendRuns }

func newUnRLE(memory *buffer.Set) decompressor { return unfiltering(block.ExpandRuns, memory) }

// appendRuns gives up once it has appended as much as src, which is then stored.
func appendRuns(dst, src []byte) []byte {
	for limit := len(dst) + len(src); len(src) > 0 && len(dst) < limit; {
		n := 1
		for n < min(len(src), maxRun) && src[n] == src[0] {
			n++
		}
		if n >= minRun {
			dst = append(dst, byte(n-1), src[0])
		} else {
			for n < min(len(src), maxLiterals) && !startsRun(src[n:]) {
				n++
			}
			dst = append(append(dst, byte(-n)), src[:n]...)
		}
		src = src[n:]
	}
	return dst
}

func startsRun(b []byte) bool { return len(b) >= minRun && b[0] == b[1] && b[0] == b[2] }
