package convert

import (
	"bytes"
	"errors"
	"os"
	"strings"
	"testing"
	"time"
)

func TestAFolderRunSparesAnotherProgramsEXR(t *testing.T) {
	c, options := newConverter(t), Options{Preset: ToHalf, Force: true}
	must(t, os.WriteFile("a.tif", foreignTIFF(t), 0o666))
	run := func() error {
		return c.Batch(t.Context(), Batch{Inputs: []string{"."}}, options, func(r Result) { must(t, r.Err) })
	}
	must(t, run())
	must(t, run())
	ours, err := os.ReadFile("a.exr")
	must(t, err)
	foreign := bytes.ReplaceAll(ours, []byte("imgconv:"), []byte("another:"))
	must(t, os.WriteFile("a.exr", foreign, 0o666))
	err = run()
	if kept, _ := os.ReadFile("a.exr"); !errors.Is(err, ErrUsage) || !bytes.Equal(kept, foreign) {
		t.Errorf("got %v", err)
	}
	_, err = c.File(t.Context(), "a.tif", "a.exr", Options{Preset: ToHalf}) // an output that is named is replaced
	must(t, err)
}

func TestWhatRedoesAFinishedOutput(t *testing.T) {
	c := newConverter(t)
	must(t, os.WriteFile("a.tif", foreignTIFF(t), 0o666))
	expect := func(want Status, options Options) {
		t.Helper()
		if result, err := c.File(t.Context(), "a.tif", "a.exr", options); result.Status != want {
			t.Errorf("%+v: %s (%v), want %s", options, result.Status, err, want)
		}
	}
	expect(Converted, Options{Update: true})
	expect(Skipped, Options{Update: true, Verify: true})

	must(t, os.Chtimes("a.exr", time.Time{}, time.Unix(1e9, 0)))
	expect(Skipped, Options{SkipExisting: true})
	expect(Converted, Options{Update: true})

	output, err := os.ReadFile("a.exr")
	must(t, err)
	clear(output[len(output)/3 : len(output)/2])
	must(t, os.WriteFile("a.exr", output, 0o666))
	expect(Skipped, Options{SkipExisting: true})
	expect(Converted, Options{SkipExisting: true, Verify: true})

	must(t, os.Chmod("a.exr", 0o444))
	expect(Failed, Options{})
	expect(Skipped, Options{SkipExisting: true})
	expect(Failed, Options{SkipExisting: true, Flip: true})
	must(t, os.Chmod("a.exr", 0o644))
}

func TestAnInputThatChangesFails(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("a.tif", foreignTIFF(t), 0o666))
	c, err := New(Config{Progress: func(int64, int64) { _ = os.Chtimes("a.tif", time.Time{}, time.Unix(1e9, 0)) }})
	must(t, err)
	defer func() { must(t, c.Close()) }()
	_, err = c.File(t.Context(), "a.tif", "a.exr", Options{})
	if entries, _ := os.ReadDir("."); err == nil || !strings.Contains(err.Error(), "changed") || len(entries) != 1 {
		t.Errorf("got %v, and the folder holds %v", err, entries)
	}
}
