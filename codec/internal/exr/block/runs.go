package block

import "fmt"

// ExpandRuns fills dst from OpenEXR's run-length code: a signed count n is
// followed by -n bytes to copy, or by one to repeat n+1 times.
func ExpandRuns(dst, src []byte) error {
	for len(src) > 1 {
		count := int(int8(src[0]))
		if count < 0 && -count < len(src) && -count <= len(dst) {
			dst, src = dst[copy(dst, src[1:1-count]):], src[1-count:]
			continue
		}
		if count < 0 || count >= len(dst) {
			break
		}
		for i := range count + 1 {
			dst[i] = src[1]
		}
		dst, src = dst[count+1:], src[2:]
	}
	if len(dst) > 0 || len(src) > 0 {
		return fmt.Errorf("the runs stop with %d bytes unread and %d unfilled", len(src), len(dst))
	}
	return nil
}
