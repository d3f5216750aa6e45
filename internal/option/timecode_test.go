package option

import "testing"

func TestTimeCodeCountsThroughADay(t *testing.T) {
	for _, c := range []struct {
		rate      FrameRate
		dropFrame bool
		day       int
	}{{FrameRate{24000, 1001}, false, 2073600}, {FrameRate{30000, 1001}, false, 2592000}, {FrameRate{30000, 1001}, true, 2589408}} {
		midnight, labels := TimeCode{dropFrame: c.dropFrame}, c.rate.nominal()
		previous, count := midnight.After(-1, c.rate), 0
		for label := range 24 * 3600 * labels {
			want := TimeCode{label / labels / 3600, label / labels / 60 % 60, label / labels % 60, label % labels, c.dropFrame}
			if c.dropFrame && want.minutes%10 != 0 && want.seconds == 0 && want.frames < 2 {
				continue
			}
			if got, next := midnight.After(count, c.rate), previous.After(1, c.rate); got != want || next != want {
				t.Fatalf("frame %d at %v is %v and %v, want %v", count, c.rate, got, next, want)
			}
			previous, count = want, count+1
		}
		if count != c.day || previous.After(1, c.rate) != midnight {
			t.Errorf("a day at %v has %d frames, and ends at %v", c.rate, count, previous)
		}
	}
}
