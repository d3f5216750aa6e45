package exr

import (
	"errors"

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

func newUnRLE(memory *buffer.Set) decompressor { return unfiltering(expandRuns, memory) }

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

var errRun = errors.New("a run goes past its end")

func expandRuns(dst, src []byte) error {
	done := 0
	for len(src) > 0 {
		count := int(int8(src[0]))
		taken, given := 1, count+1
		if count < 0 {
			taken, given = -count, -count
		}
		if taken >= len(src) || given > len(dst)-done {
			return errRun
		}
		if run := dst[done : done+given]; count < 0 {
			copy(run, src[1:])
		} else {
			value := src[1]
			for i := range run {
				run[i] = value
			}
		}
		src, done = src[1+taken:], done+given
	}
	return checkDecoded(done, len(dst))
}
