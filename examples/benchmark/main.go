//go:build unix

// Benchmark times imgconv beside an installed oiiotool, on pictures that it
// generates or on your own, and prints a Markdown table.
//
//	go build && go run ./examples/benchmark [-dir /dev/shm] [FILE...]
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"
	"time"
)

var (
	imgconv = flag.String("imgconv", "./imgconv", "the binary to time")
	parent  = flag.String("dir", "", "where the files go; memory-backed storage leaves the disk out")
	rounds  = flag.Int("rounds", 7, "timed runs of each tool, after one to warm up")
)

// A job is one input, converted by both tools to a half EXR.
type job struct {
	name, input, compression string
}

// A cost is what a tool took: its median time and its peak memory.
type cost struct {
	seconds, megabytes, fileBytes float64
}

func main() {
	flag.Parse()
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	dir, err := os.MkdirTemp(*parent, "imgconv-benchmark")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	var jobs []job
	for _, input := range flag.Args() {
		jobs = append(jobs, job{filepath.Base(input), input, "zip"})
	}
	if jobs == nil {
		if jobs, err = generateJobs(dir); err != nil {
			return err
		}
	}
	fmt.Println("| job | imgconv | oiiotool | times faster | file size | memory | oiiotool's |")
	fmt.Println("| --- | --: | --: | --: | --: | --: | --: |")
	for _, j := range jobs {
		output := filepath.Join(dir, "out.exr")
		costs, err := race(output,
			[]string{*imgconv, "to-half", "--quiet", "--compression", j.compression, j.input, output},
			[]string{"oiiotool", j.input, "-d", "half", "--scanline", "--compression", j.compression, "-o", output})
		if err != nil {
			return err
		}
		ours, theirs := costs[0], costs[1]
		fmt.Printf("| %s | %.0f ms | %.0f ms | %.1f | %.0f%% | %.0f MB | %.0f MB |\n", j.name, 1000*ours.seconds, 1000*theirs.seconds,
			theirs.seconds/ours.seconds, 100*ours.fileBytes/theirs.fileBytes, ours.megabytes, theirs.megabytes)
	}
	return nil
}

// race runs the commands in turns, so that a noisy machine slows them alike.
func race(output string, commands ...[]string) ([]cost, error) {
	costs, seconds := make([]cost, len(commands)), make([][]float64, len(commands))
	for range 1 + *rounds {
		for i, command := range commands {
			start := time.Now()
			megabytes, err := execute(command...)
			if err != nil {
				return nil, err
			}
			seconds[i] = append(seconds[i], time.Since(start).Seconds())
			info, err := os.Stat(output)
			if err != nil {
				return nil, err
			}
			if err := os.Remove(output); err != nil {
				return nil, err
			}
			costs[i] = cost{megabytes: max(costs[i].megabytes, megabytes), fileBytes: float64(info.Size())}
		}
	}
	for i := range costs {
		costs[i].seconds = slices.Sorted(slices.Values(seconds[i][1:]))[*rounds/2]
	}
	return costs, nil
}

// execute runs a command, and returns its peak memory.
func execute(command ...string) (megabytes float64, err error) {
	process := exec.Command(command[0], command[1:]...)
	if said, err := process.CombinedOutput(); err != nil {
		return 0, fmt.Errorf("%s: %w: %s", command[0], err, said)
	}
	peak := float64(process.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)
	if runtime.GOOS == "darwin" { // which counts bytes, not kilobytes
		peak /= 1024
	}
	return peak / 1024, nil
}
