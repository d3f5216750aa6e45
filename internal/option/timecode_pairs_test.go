package option

import "testing"

func TestDropFrameSkipsTwoPairs(t *testing.T) {
	midnight, rate := TimeCode{dropFrame: true}, FrameRate{60000, 1001}
	for count, want := range map[int]string{3599: "00:00:59;59", 3600: "00:01:00;04", 35964: "00:10:00;00", 215784: "01:00:00;00", -1: "23:59:59;59"} {
		if got := midnight.After(count, rate); got.String() != want {
			t.Errorf("frame %d is %s, want %s", count, &got, want)
		}
	}
}
