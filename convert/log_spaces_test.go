package convert

import (
	"fmt"
	"strings"
	"testing"

	"github.com/imgconv/imgconv/internal/colour"
	"github.com/imgconv/imgconv/internal/picture"
	"github.com/imgconv/imgconv/internal/sample"
)

func TestALogPlateShedsAProfileThatContradictsIt(t *testing.T) {
	d := newDesk(t)
	d.save("in.tif", with(row("R G B", sample.U16, 25625, 25625, 25625), func(h *picture.Header) { h.ICC = colour.Named("srgb").Profile(false) }))
	for from, wantsNote := range map[string]bool{"logc3": true, "srgb": false} {
		notes := d.convert("in.tif", from+".tif", Options{From: from, To: "slog3"}).Notes
		if strings.Contains(fmt.Sprint(notes), "overrides the file's own tag") != wantsNote {
			t.Errorf("--from %s gave the notes %q", from, notes)
		}
		if d.load(from+".tif").ICC != nil {
			t.Errorf("from %s, S-Log3 samples have an ICC profile", from)
		}
	}
}
