package block

import "testing"

func TestExpandRuns(t *testing.T) {
	const code = "\x02a\xfebc"
	dst := make([]byte, 5)
	if err := ExpandRuns(dst, []byte(code)); err != nil || string(dst) != "aaabc" {
		t.Errorf("got %q, %v", dst, err)
	}
	for _, damaged := range []string{"", code[:2], code[:4], code + "\x00", code + "\x00d", "\x05a", "\xfaabcdef"} {
		if ExpandRuns(dst, []byte(damaged)) == nil {
			t.Errorf("accepted %q", damaged)
		}
	}
}
