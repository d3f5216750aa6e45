package rle

import "testing"

func TestDecode(t *testing.T) {
	const code = "\x02a\xfebc"
	dst := make([]byte, 5)
	if err := Decode(dst, []byte(code)); err != nil || string(dst) != "aaabc" {
		t.Errorf("got %q, %v", dst, err)
	}
	for _, damaged := range []string{"", code[:2], code[:4], code + "\x00", code + "\x00d", "\x05a", "\xfaabcdef"} {
		if Decode(dst, []byte(damaged)) == nil {
			t.Errorf("accepted %q", damaged)
		}
	}
}
