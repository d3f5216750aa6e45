//go:build unix

package inflate

import (
	"bytes"
	"compress/zlib"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/imgconv/imgconv/internal/guardtest"
)

// laneExamples are long enough for many rounds of lanes, and have few enough matches.
func laneExamples(size int) map[string]example {
	random := rand.New(rand.NewPCG(1, 2))
	flat, skewed := make([]byte, size), make([]byte, size)
	for i := range size {
		flat[i], skewed[i] = byte(random.IntN(128)), byte(random.ExpFloat64()*12)
	}
	spliced := slices.Clone(skewed)
	for at := 300; at < size-300; at += random.IntN(200) {
		copyMatch(spliced, at, 1+random.IntN(1+random.IntN(min(at, historyBytes))), 3+random.IntN(1<<random.IntN(9)))
	}
	all := map[string]example{}
	for _, level := range []int{zlib.HuffmanOnly, 6} {
		for name, decoded := range map[string][]byte{"flat": flat, "skewed": skewed, "spliced": spliced, "noisy": picture(size, 300)} {
			all[fmt.Sprint(name, " at level ", level)] = example{compress(level, decoded), decoded}
		}
	}
	return all
}

func TestLanesKeepToTheirBuffers(t *testing.T) {
	const size = 40_000
	var d Decoder
	pages := guardtest.New(t, 2*size)
	for name, e := range laneExamples(size) {
		for cut := 1; cut < 9000; cut += 211 {
			for place := range pages.Edges() {
				got := place(make([]byte, size-cut))
				if _, err := d.Decode(got, place(e.stream)); err != nil || !bytes.HasPrefix(e.decoded, got) {
					t.Fatalf("%s, into %d bytes too few, differs: %v", name, cut, err)
				}
				if _, err := d.Decode(place(make([]byte, size)), place(e.stream[:len(e.stream)-cut])); err == nil {
					t.Fatalf("%s decodes without its last %d bytes", name, cut)
				}
			}
		}
	}
}

func TestLanesMeetDamageAsThePortableLoopDoes(t *testing.T) {
	const size = 60_000
	var d Decoder
	for name, e := range laneExamples(size) {
		random := rand.New(rand.NewPCG(3, 4))
		for range 60 {
			stream := slices.Clone(e.stream)
			stream[random.IntN(1+random.IntN(len(stream)))] ^= 1 << random.IntN(8)
			var outcomes []string
			withEachLoop(func() {
				got, n, err := decodeFenced(t, &d, size, stream)
				outcomes = append(outcomes, fmt.Sprintf("%d, %v, %s", n, err, got))
			})
			if outcomes[0] != outcomes[1] {
				t.Fatalf("%s: got %.90q, want %.90q", name, outcomes[0], outcomes[1])
			}
		}
	}
}

func FuzzLanes(f *testing.F) {
	for _, e := range laneExamples(20_000) {
		f.Add(e.stream, uint16(len(e.decoded)))
	}
	var d Decoder
	f.Fuzz(func(t *testing.T, stream []byte, size uint16) { agreeWithZlib(t, &d, stream, int(size)) })
}
