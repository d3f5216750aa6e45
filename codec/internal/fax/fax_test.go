package fax

import (
	"bytes"
	"io"
	"math/rand/v2"
	"strings"
	"testing"

	"golang.org/x/image/ccitt"
)

func pack(bits string) []byte {
	b := make([]byte, (len(bits)+7)/8)
	for i := range len(bits) {
		b[i/8] |= bits[i] & 1 << (7 - i%8)
	}
	return b
}

// agree decodes rows beside the ccitt package until both fail, and counts the good ones.
func agree(t *testing.T, data []byte, width int) (rows int) {
	t.Helper()
	d := NewDecoder(bytes.NewReader(data), width)
	twin := ccitt.NewReader(bytes.NewReader(data), ccitt.MSB, ccitt.Group4, width, 1<<20, &ccitt.Options{Invert: true})
	for got, want := make([]byte, (width+7)/8), make([]byte, (width+7)/8); ; rows++ {
		err := d.Group4Row(got)
		_, twinErr := io.ReadFull(twin, want)
		if err != nil && twinErr != nil {
			return rows
		}
		want[len(want)-1] &= 0xff << (-width & 7)
		if err != nil || twinErr != nil || !bytes.Equal(got, want) {
			t.Fatalf("row %d of %x, %d wide: %x (%v), want %x (%v)", rows, data, width, got, err, want, twinErr)
		}
	}
}

func TestEveryRunCode(t *testing.T) {
	white, black := strings.Fields(whiteCodes+longCodes), strings.Fields(blackCodes+longCodes)
	for i := range white {
		bits := "001" + white[i] + black[i] + "1"
		if i >= runUnit {
			bits = "001" + white[i] + white[0] + black[i] + black[0] + "1"
		}
		if rows := agree(t, pack(bits), 5121); rows != 1 {
			t.Errorf("code %d gave %d rows", i, rows)
		}
	}
}

func TestRandomModes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(codes []string) string { return codes[random.IntN(len(codes))] }
	modes := strings.Fields(modeCodes + " 1 1 1 1 1 1 010")
	short := []string{"0111", "1000", "10", "11", "00110101", "0000110111"}
	rows := 0
	for range 20000 {
		var bits strings.Builder
		for range 40 {
			mode := pick(modes)
			if mode == "001" {
				mode += pick(short) + pick(short)
			}
			bits.WriteString(mode)
		}
		rows += agree(t, pack(bits.String()), 1+random.IntN(40))
	}
	if rows < 20000 {
		t.Errorf("only %d rows were compared", rows)
	}
}

func BenchmarkWideBlankRows(b *testing.B) {
	const width = 1 << 16
	data, row := bytes.Repeat([]byte{0xff}, 400), make([]byte, width/8)
	for b.Loop() {
		d := NewDecoder(bytes.NewReader(data), width)
		for range 8 * len(data) {
			if err := d.Group4Row(row); err != nil {
				b.Fatal(err)
			}
		}
	}
}
