package kernels

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/imgconv/imgconv/internal/kernel"
	"github.com/imgconv/imgconv/internal/sample"
)

// A kernel's Tally has four bits for each event, so more than eight must not compile.
const _ = uint(32 - 4*kernel.NumEvents)

// Pointwise has the kernels of a program's steps.
var Pointwise = &Module{"pointwise", pointwiseDeclarations, []string{
	"hardware.h", "launch.h", "shortcuts.h", "float32.h", "frexp.h", "float64.h", "alpha.h", "colour.h", "lookup.h", "map.h",
}}

// pointwiseDeclarations writes, in C, every number and struct that those kernels share
// with the host. Go is their only definition, so the two sides cannot disagree.
func pointwiseDeclarations() string {
	const wordBytes = 4
	return sampleTypes() + enum(map[string]kernel.Event{
		"OVERFLOWED":   kernel.Overflowed,
		"CLAMPED":      kernel.Clamped,
		"INEXACT":      kernel.Inexact,
		"ABOVE_SCALE":  kernel.AboveScale,
		"MISSING":      kernel.Missing,
		"NOT_A_NUMBER": kernel.NotANumber,
		"ERASED":       kernel.Erased,
		"NUM_EVENTS":   kernel.NumEvents,
	}) + enum(map[string]Flags{
		"HAS_NODATA":    HasNodata,
		"SYMMETRIC":     Symmetric,
		"RESERVE":       Reserve,
		"TRUNCATE":      Truncate,
		"TO_INFINITY":   ToInfinity,
		"COUNT_INEXACT": CountInexact,
		"IDENTITY":      Identity,
		"PACKS_EXACTLY": PacksExactly,
		"SPARES_CLEAR":  SparesClear,
		"UNCOUNTED":     Uncounted,
	}) + enum(map[string]int{
		"WIDTH":        Width,
		"FLOAT_WIDTH":  FloatWidth,
		"WARP":         warpSize,
		"WORDS":        VectorBytes / wordBytes,
		"STRIPES":      stripes,
		"STRIPE_WORDS": StripeBytes / wordBytes,
		"SEGMENT_BITS": kernel.SegmentBits,
	}) + defines("%du", map[string]uint32{
		"UNIT_ONE": sample.UnitOne,
	}) + defines("%xf", map[string]float32{ // Hexadecimal keeps every bit.
		"MAX_HALF":          sample.MaxHalf,
		"HALF_OVERFLOW":     sample.HalfOverflow,
		"CBRT_OF_2":         kernel.CbrtOf2,
		"CBRT_OF_4":         kernel.CbrtOf4,
		"LAB_KNEE":          kernel.LabKnee,
		"LAB_KNEE_ROOT":     kernel.LabKneeRoot,
		"LAB_SLOPE":         kernel.LabSlope,
		"LAB_INVERSE_SLOPE": 1 / kernel.LabSlope,
		"LAB_OFFSET":        kernel.LabOffset,
	}) + polynomial("cbrt_root", kernel.CbrtRoot[:]) + polynomial("cbrt_slope", kernel.CbrtSlope[:]) +
		typedef[GeneralOperands]() + typedef[ShortcutOperands]() + typedef[TableOperands]() + typedef[Args]()
}

func sampleTypes() string {
	types := map[string]sample.Type{}
	for t := sample.Type(1); int(t) <= len(sample.Names()); t++ {
		types[strings.ToUpper(t.String())] = t
	}
	return enum(types)
}

func enum[T ~uint8 | ~uint32 | int](values map[string]T) string {
	var members []string
	for _, name := range slices.Sorted(maps.Keys(values)) {
		members = append(members, fmt.Sprintf("%s = %d", name, values[name]))
	}
	return "enum { " + strings.Join(members, ", ") + " };\n"
}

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
