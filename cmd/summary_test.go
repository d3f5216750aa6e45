package cmd

import (
	"testing"
	"time"

	"github.com/imgconv/imgconv/convert"
)

func TestTheSummaryCountsTheFilesNotReached(t *testing.T) {
	got := summary(3, 7, map[convert.Status]int{convert.Converted: 3}, time.Second)
	if want := "3 files in 1s, 3 converted; interrupted, with 7 more not reached"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
