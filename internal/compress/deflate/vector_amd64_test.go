package deflate

import (
	"bytes"
	"testing"
)

func TestAssemblyMatchesGo(t *testing.T) {
	avx2, avx512 := hasAVX2, hasAVX512
	if !avx2 {
		t.Skip("the processor runs none of the assembly")
	}
	defer func() { hasAVX2, hasAVX512 = avx2, avx512 }()
	var e Encoder
	for kind := range contents {
		data := generate(kind, 70000)
		for n := 1; n < len(data); n += 1 + n/8 {
			hasAVX2, hasAVX512 = false, false
			want := roundTrip(t, &e, data[:n], defaultLevel, testShape)
			for _, wide := range []bool{false, avx512} {
				hasAVX2, hasAVX512 = true, wide
				if !bytes.Equal(e.Append(nil, data[:n], defaultLevel, testShape), want) {
					t.Fatalf("%s, %d bytes, AVX-512 %v: the output differs", kind, n, wide)
				}
			}
		}
	}
}
