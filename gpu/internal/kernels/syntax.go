package kernels

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
)

// enum declares integer constants in C.
func enum[T ~uint8 | ~uint32 | int](values map[string]T) string {
	var members []string
	for _, name := range slices.Sorted(maps.Keys(values)) {
		members = append(members, fmt.Sprintf("%s = %d", name, values[name]))
	}
	return "enum { " + strings.Join(members, ", ") + " };\n"
}

// defines declares a macro for each value, printed in that format.
func defines[T uint32 | float32](format string, values map[string]T) (c string) {
	for _, name := range slices.Sorted(maps.Keys(values)) {
		c += fmt.Sprintf("#define %s "+format+"\n", name, values[name])
	}
	return c
}

// polynomial defines a C function that evaluates the coefficients, highest power
// first, by Horner's rule.
func polynomial(name string, coefficients []float32) string {
	sum := fmt.Sprintf("%xf", coefficients[0])
	for _, c := range coefficients[1:] {
		sum = fmt.Sprintf("fma(%s, x, %xf)", sum, c)
	}
	return fmt.Sprintf("INLINE float %s(float x) { return %s; }\n", name, sum)
}

// typedef declares the C twin of the struct T, with field names in lower case.
func typedef[Shared any]() string {
	t, c := reflect.TypeFor[Shared](), "typedef struct {\n"
	for field := range t.Fields() {
		if field.IsExported() {
			c += "\t" + declarator(field.Type, strings.ToLower(field.Name)) + ";\n"
		}
	}
	return c + "} " + t.Name() + ";\n"
}

func declarator(t reflect.Type, name string) string {
	switch t.Kind() {
	case reflect.Array:
		return declarator(t.Elem(), fmt.Sprintf("%s[%d]", name, t.Len()))
	case reflect.Uint32:
		return "u32 " + name
	case reflect.Float32:
		return "float " + name
	case reflect.Float64: // Not every device has doubles, so they travel as bits.
		return "u64 " + name
	default:
		return t.Name() + " " + name
	}
}
