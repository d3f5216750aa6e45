package codec_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/imgconv/imgconv/codec"
	"github.com/imgconv/imgconv/internal/picture"
)

func TestACallerCannotChangeTheTable(t *testing.T) {
	describe := func() (all string) {
		for _, f := range codec.Formats() {
			all += fmt.Sprintf("%s %q %d %q\n", f.Name, f.Extensions, f.Types, f.Compressions)
		}
		return all + fmt.Sprint(*codec.Lookup("hgt").Nodata)
	}
	want := describe()
	identified, err := codec.Identify(strings.NewReader("#?RADIANCE\n"), "", picture.ReadOptions{})
	if err != nil {
		t.Fatal(err)
	}
	*codec.Lookup("hgt").Nodata = 1
	for _, f := range append(codec.Formats(), codec.Lookup("exr"), identified) {
		f.Name = "changed"
		clear(f.Extensions)
		clear(f.Types)
		clear(f.Compressions)
	}
	if got := describe(); got != want {
		t.Errorf("the table became\n%s\nwant\n%s", got, want)
	}
}
