//go:build unix

// Benchmark times imgconv beside an installed oiiotool and ImageMagick, on pictures
// that it generates or on your own, and prints a Markdown table.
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
	imgconv   = flag.String("imgconv", "./imgconv", "the binary to time")
	parent    = flag.String("dir", "", "where the files go; memory-backed storage leaves the disk out")
	chartFile = flag.String("chart", "", "an SVG file to draw the times in")
	rounds    = flag.Int("rounds", 7, "timed runs of each tool, after one to warm up")
)

// A job is one input, converted by each tool to a half EXR.
type job struct {
	name, input, compression string
	costs                    []cost // by tool
}

// A tool is left out if it is not installed.
type tool struct {
	name    string
	command func(j job, output string) []string
}

var tools = []tool{
	{"imgconv", func(j job, output string) []string {
		return []string{*imgconv, "to-half", "--quiet", "--compression", j.compression, j.input, output}
	}},
	{"oiiotool", func(j job, output string) []string {
		return []string{"oiiotool", j.input, "-d", "half", "--scanline", "--compression", j.compression, "-o", output}
	}},
	{"ImageMagick", func(j job, output string) []string {
		return []string{"convert", j.input, "-compress", j.compression, output}
	}},
}

// A cost is what a tool took: its median time and its peak memory.
type cost struct {
	seconds, megabytes, fileBytes float64
}

func main() {
	if flag.Parse(); *rounds < 1 {
		log.Fatal("-rounds must be at least 1")
	}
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
		jobs = append(jobs, job{name: filepath.Base(input), input: input, compression: "zip"})
	}
	if jobs == nil {
		if jobs, err = generateJobs(dir); err != nil {
			return err
		}
	}
	if _, err := exec.LookPath(*imgconv); err != nil {
		return err
	}
	tools := slices.DeleteFunc(slices.Clone(tools), func(t tool) bool {
		_, err := exec.LookPath(t.command(job{}, "")[0])
		return err != nil
	})
	for i := range jobs {
		if jobs[i].costs, err = race(tools, jobs[i], filepath.Join(dir, "out.exr")); err != nil {
			return err
		}
	}
	fmt.Print(table(tools, jobs))
	if *chartFile == "" {
		return nil
	}
	return os.WriteFile(*chartFile, []byte(chart(tools, jobs)), 0o666)
}

// race runs the tools in turns, so that a noisy machine slows them alike.
func race(tools []tool, j job, output string) ([]cost, error) {
	costs, seconds := make([]cost, len(tools)), make([][]float64, len(tools))
	for range 1 + *rounds {
		for i, t := range tools {
			start := time.Now()
			megabytes, err := execute(t.command(j, output)...)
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
