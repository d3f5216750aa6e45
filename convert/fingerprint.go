package convert

import (
	"crypto/sha256"
	"fmt"

	"github.com/imgconv/imgconv/convert/internal/plan"
)

// fingerprint stands for the options that shape an output. Outputs store it, so
// its keys, their order and the spelling of their values never change. An option
// that is not given adds nothing, so a new key leaves old fingerprints good.
func (t *task) fingerprint() string {
	var k keyList
	k.text("Preset", string(t.Preset))
	k.raw("Raw", t.Raw)
	k.text("Pages", t.Pages)
	k.number("Nodata", t.Nodata)
	k.flag("Flip", t.Flip)
	k.list("Channels", t.Channels)
	k.text("Window", t.Window)
	k.flag("NoRestore", t.NoRestore)
	k.text("Type", t.Type)
	k.count("Bits", t.Bits)
	k.text("Values", t.Values)
	k.bounds("Range", t.numbers.Range)
	k.bounds("InputRange", t.numbers.InputRange)
	k.number("Fill", t.Fill)
	k.text("Round", t.Round)
	k.text("Overflow", t.Overflow)
	k.flag("Fit", t.Fit)
	k.text("SharedFit", t.sharedFit.key)
	k.text("From", t.From)
	k.text("To", t.To)
	k.text("Alpha", t.Alpha)
	k.text("Compression", t.write.Compression)
	k.count("Level", t.Level)
	k.text("Layout", t.Layout)
	k.text("Endian", t.Endian)
	k.list("Attributes", t.Attributes)
	sum := sha256.Sum256(k)
	return fmt.Sprintf("%x", sum[:8])
}

// A keyList is the text that a fingerprint hashes: a line of KEY=VALUE for each
// option that is given.
type keyList []byte

func (k *keyList) add(key string, given bool, value string) {
	if given {
		*k = fmt.Appendf(*k, "%s=%s\n", key, value)
	}
}

func (k *keyList) text(key, value string)      { k.add(key, value != "", fmt.Sprintf("%q", value)) }
func (k *keyList) flag(key string, value bool) { k.add(key, value, "true") }
func (k *keyList) count(key string, value int) { k.add(key, value != 0, fmt.Sprint(value)) }

func (k *keyList) list(key string, values []string) {
	k.add(key, values != nil, fmt.Sprintf("%#v", values))
}

func (k *keyList) number(key string, value *float64) {
	if value != nil {
		k.add(key, true, fmt.Sprint(*value))
	}
}

// bounds takes the numbers that were found for an automatic range.
func (k *keyList) bounds(key string, r *plan.Range) {
	if r != nil {
		k.text(key, fmt.Sprint(r.Lo, r.Hi))
	}
}

// raw covers these six fields. Any other gets a key of its own.
func (k *keyList) raw(key string, r RawOptions) {
	given := r.Size+r.Type+r.Endian+r.Layout != "" || r.Offset != 0 || r.Stride != 0
	k.add(key, given, fmt.Sprintf("convert.RawOptions{Size:%q, Type:%q, Endian:%q, Layout:%q, Offset:%d, Stride:%d}",
		r.Size, r.Type, r.Endian, r.Layout, r.Offset, r.Stride))
}
