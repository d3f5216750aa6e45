package cmd

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/imgconv/imgconv/internal/sample"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"imgconv": func() { os.Exit(Execute()) }})
}

// TestScripts runs the command as users do. Besides testscript's own commands:
//
//	samples FILE TYPE NUMBER...  writes a raw file
//	holds FILE TYPE NUMBER...    compares a raw file, and removes it
//	same FILE WANT               is cmp, and removes the file
//	noise FILE COUNT             writes that many noisy u16 samples
//	exits CODE PROGRAM ARG...    is exec, with an exit code
//
// The condition [tool:NAME] holds if another project's program is installed.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script",
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"samples": writeSamples, "holds": compareSamples, "same": compareFiles, "noise": writeNoise, "exits": runExpecting,
		},
		Condition: func(condition string) (bool, error) {
			_, err := exec.LookPath(strings.TrimPrefix(condition, "tool:"))
			if strings.Contains(os.Getenv("IMGCONV_REQUIRE"), "tools") {
				return true, err
			}
			return err == nil, nil
		},
	})
}

func parseSamples(ts *testscript.TestScript, args []string) (sample.Type, []float64) {
	t, err := sample.Parse(args[1])
	ts.Check(err)
	var numbers []float64
	for _, word := range args[2:] {
		x, err := strconv.ParseFloat(word, 64)
		ts.Check(err)
		numbers = append(numbers, t.Round(x))
	}
	return t, numbers
}

func writeSamples(ts *testscript.TestScript, _ bool, args []string) {
	t, numbers := parseSamples(ts, args)
	data := make([]byte, len(numbers)*t.Size())
	for i, x := range numbers {
		t.Store(data[i*t.Size():], x)
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), data, 0o666))
}

func compareSamples(ts *testscript.TestScript, _ bool, args []string) {
	t, want := parseSamples(ts, args)
	var got []float64
	for stored := range slices.Chunk([]byte(ts.ReadFile(args[0])), t.Size()) {
		got = append(got, t.Load(stored))
	}
	if !slices.EqualFunc(got, want, func(a, b float64) bool { return a == b || math.IsNaN(a) && math.IsNaN(b) }) {
		ts.Fatalf("%s holds %v, want %v", args[0], got, want)
	}
	ts.Check(os.Remove(ts.MkAbs(args[0])))
}

func compareFiles(ts *testscript.TestScript, _ bool, args []string) {
	if got, want := ts.ReadFile(args[0]), ts.ReadFile(args[1]); got != want {
		ts.Fatalf("%s holds %.64q, want %.64q", args[0], got, want)
	}
	ts.Check(os.Remove(ts.MkAbs(args[0])))
}

func writeNoise(ts *testscript.TestScript, _ bool, args []string) {
	count, err := strconv.Atoi(args[1])
	ts.Check(err)
	random := rand.New(rand.NewPCG(1, uint64(count)))
	var data []byte
	for i := range count {
		data = binary.LittleEndian.AppendUint16(data, uint16(i/16+random.IntN(500)))
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), data, 0o666))
}

func runExpecting(ts *testscript.TestScript, _ bool, args []string) {
	got := "0"
	if err := ts.Exec(args[1], args[2:]...); err != nil {
		got = strings.TrimPrefix(err.Error(), "exit status ")
	}
	if got != args[0] {
		ts.Fatalf("exit code %s, want %s", got, args[0])
	}
}
