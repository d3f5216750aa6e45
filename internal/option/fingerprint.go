package option

import (
	"crypto/sha256"
	"fmt"
	"reflect"
	"strconv"
)

// Fingerprint is a hash of the options that shape an output, by which --skip-existing
// knows its own work. The settings are the request's, with what was found in the data.
//
// Outputs store it, so the keys, their order and the spelling of their values never
// change. An option that is not given adds nothing, so a new key leaves old ones good.
func (r *Request) Fingerprint(target *Target, settings *Settings) string {
	var lines []byte
	for i := range Table() {
		row := &Table()[i]
		value := r.spellings[row.key]
		if row.resolved != nil {
			if value = row.resolved(target, settings); value != "" {
				value = strconv.Quote(value)
			}
		}
		if value != "" {
			lines = fmt.Appendf(lines, "%s=%s\n", row.key, value)
		}
	}
	sum := sha256.Sum256(lines)
	return fmt.Sprintf("%x", sum[:8])
}

// rawKey covers the six fields that raw options had in the first release. Any other
// gets a key of its own.
const rawKey = "Raw"

// spell gives a value as the fingerprint holds it.
func spell(row *Row, value reflect.Value) string {
	switch value = reflect.Indirect(value); {
	case row.key == rawKey:
		text := func(name string) string { return value.FieldByName(name).String() }
		offset, stride := value.FieldByName("Offset").Int(), value.FieldByName("Stride").Int()
		if text("Size")+text("Type")+text("Endian")+text("Layout") == "" && offset == 0 && stride == 0 {
			return ""
		}
		return fmt.Sprintf("convert.RawOptions{Size:%q, Type:%q, Endian:%q, Layout:%q, Offset:%d, Stride:%d}",
			text("Size"), text("Type"), text("Endian"), text("Layout"), offset, stride)
	case value.Kind() == reflect.String:
		return strconv.Quote(value.String())
	case value.Kind() == reflect.Slice:
		return fmt.Sprintf("%#v", value)
	}
	return fmt.Sprint(value)
}
