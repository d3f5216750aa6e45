//go:build unix

// Package examples_test runs the examples, and the commands in the docs.
package examples_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

const (
	frames = 7
	// The names hold what a shell or parallel would take for its own.
	inFolder  = "day 1's {} $scans"
	outFolder = "half {.} floats"
	rawSize   = "--raw-size=16x16"
)

func TestRecipes(t *testing.T) {
	bin := t.TempDir()
	if output, err := exec.Command("go", "build", "-o", bin, "..", "./sample", "./library").CombinedOutput(); err != nil {
		t.Fatalf("go build: %v\n%s", err, output)
	}
	recipes, err := os.Getwd()
	check(t, err)
	t.Setenv("PATH", bin+":"+recipes+":"+os.Getenv("PATH"))
	t.Setenv("IMGCONV_BACKEND", "cpu")

	t.Run("slurm", testSlurm)
	t.Run("slurm list", testSlurmRefusesList)
	t.Run("parallel", testParallel)
	t.Run("nightly", testNightly)
	t.Run("docs", testDocs)
	t.Run("library", testLibrary)
	t.Run("numpy", testNumpy)
}

func testSlurm(t *testing.T) {
	for _, array := range []struct{ first, last, step int }{{1, 3, 1}, {0, 2, 1}, {10, 40, 10}, {5, 5, 1}, {0, frames + 1, 1}} {
		t.Run(fmt.Sprintf("%d-%d:%d", array.first, array.last, array.step), func(t *testing.T) {
			want := prepare(t)
			count := (array.last-array.first)/array.step + 1
			for job, status := range []string{"converted", "skipped"} {
				var log []byte
				for task := array.first; task <= array.last; task += array.step {
					setSlurm(t, map[string]int{
						"JOB_ID": job, "TASK_ID": task, "TASK_COUNT": count,
						"TASK_MIN": array.first, "TASK_MAX": array.last, "TASK_STEP": array.step,
					})
					run(t, 0, "slurm-array.sh", inFolder, outFolder, rawSize)
					log = append(log, read(t, fmt.Sprintf("imgconv-%d_%d.jsonl", job, task))...)
				}
				expect(t, want, log, map[string]int{status: frames})
			}
		})
	}
}

func testSlurmRefusesList(t *testing.T) {
	prepare(t)
	setSlurm(t, map[string]int{"JOB_ID": 1, "TASK_ID": 2, "TASK_COUNT": 3, "TASK_MIN": 1, "TASK_MAX": 7, "TASK_STEP": 1})
	run(t, 2, "slurm-array.sh", inFolder, outFolder, rawSize)
}

func setSlurm(t *testing.T, array map[string]int) {
	t.Setenv("SLURM_CPUS_PER_TASK", "2")
	for name, value := range array {
		t.Setenv("SLURM_ARRAY_"+name, fmt.Sprint(value))
	}
}

func testParallel(t *testing.T) {
	need(t, "parallel")
	want := prepare(t)
	t.Setenv("PARALLEL", "")
	t.Setenv("PARALLEL_HOME", t.TempDir())
	for _, status := range []string{"converted", "skipped"} {
		log := run(t, 0, "gnu-parallel.sh", inFolder, outFolder, rawSize)
		expect(t, want, log, map[string]int{status: frames})
	}
}

func testNightly(t *testing.T) {
	need(t, "jq")
	want := prepare(t)
	night := func(exit int, listed string, statuses map[string]int) {
		t.Helper()
		if got := run(t, exit, "nightly.sh", inFolder, outFolder, rawSize); string(got) != listed {
			t.Errorf("listed %q, want %q", got, listed)
		}
		logs, err := filepath.Glob("imgconv-*.jsonl")
		if err != nil || len(logs) != 1 {
			t.Fatalf("logs are %q (%v), want one", logs, err)
		}
		expect(t, want, read(t, logs[0]), statuses)
		check(t, os.Remove(logs[0]))
	}
	short := filepath.Join(inFolder, "cut short.r16")
	check(t, os.WriteFile(short, []byte{1, 2, 3}, 0o666))
	night(1, short+"\n", map[string]int{"converted": frames, "failed": 1})
	check(t, os.Remove(short))
	night(0, "", map[string]int{"skipped": frames})
}

// prepare moves to a new folder, fills inFolder, and returns a plain run's outputs.
func prepare(t *testing.T) map[string]string {
	t.Chdir(t.TempDir())
	check(t, os.Mkdir(inFolder, 0o777))
	noise, samples := rand.NewChaCha8([32]byte{}), make([]byte, 16*16*2)
	for frame := range frames {
		_, err := noise.Read(samples)
		check(t, err)
		check(t, os.WriteFile(filepath.Join(inFolder, fmt.Sprintf("frame %d.r16", frame)), samples, 0o666))
	}
	run(t, 0, "imgconv", "to-half", inFolder, "-o", "plain", rawSize)
	return contents(t, "plain")
}

// expect compares outFolder with want, and counts the statuses in a JSON log.
func expect(t *testing.T, want map[string]string, log []byte, statuses map[string]int) {
	t.Helper()
	if got := contents(t, outFolder); len(got) != frames || !maps.Equal(got, want) {
		t.Errorf("the %d outputs are not the %d of a plain run", len(got), frames)
	}
	got := map[string]int{}
	for line := range bytes.Lines(log) {
		var result struct{ Status string }
		check(t, json.Unmarshal(line, &result))
		got[result.Status]++
	}
	if !maps.Equal(got, statuses) {
		t.Errorf("the log has %v, want %v", got, statuses)
	}
}

// run returns the standard output of a program that must end with this exit code.
func run(t *testing.T, exit int, program string, args ...string) []byte {
	t.Helper()
	var stderr bytes.Buffer
	command := exec.Command(program, args...)
	command.Stderr = &stderr
	stdout, err := command.Output()
	if command.ProcessState.ExitCode() != exit {
		t.Fatalf("%s: %v, want exit status %d\n%s", program, err, exit, &stderr)
	}
	return stdout
}

func need(t *testing.T, tool string) {
	if _, err := exec.LookPath(tool); err != nil && !strings.Contains(os.Getenv("IMGCONV_REQUIRE"), "tools") {
		t.Skip(err)
	}
}

func contents(t *testing.T, folder string) map[string]string {
	entries, err := os.ReadDir(folder)
	check(t, err)
	files := map[string]string{}
	for _, entry := range entries {
		files[entry.Name()] = string(read(t, filepath.Join(folder, entry.Name())))
	}
	return files
}

func read(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	check(t, err)
	return data
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
