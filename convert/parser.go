package convert

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/imgconv/imgconv/codec"
	"github.com/imgconv/imgconv/convert/internal/names"
	"github.com/imgconv/imgconv/convert/internal/plan"
	"github.com/imgconv/imgconv/internal/colour"
	"github.com/imgconv/imgconv/internal/picture"
	"github.com/imgconv/imgconv/internal/sample"
)

// A parser reads the words of options, and keeps the first complaint.
type parser struct{ err error }

func (p *parser) check(ok bool, complaint string) {
	if !ok && p.err == nil {
		p.err = picture.Usage(errors.New(complaint))
	}
}

func (p *parser) word(flag, given string, allowed ...string) string {
	word := strings.ToLower(given)
	ok := word == "" || slices.Contains(allowed, word)
	p.check(ok, fmt.Sprintf("%s is %q, but must be one of %s", flag, given, strings.Join(allowed, ", ")))
	if !ok {
		return ""
	}
	return word
}

func (p *parser) number(flag string, given, most int64) int64 {
	p.check(given >= 0 && given <= most, fmt.Sprintf("%s is %d, but must be from 0 to %d", flag, given, most))
	return given
}

func (p *parser) sampleType(flag, given string) sample.Type {
	t, _ := sample.Parse(p.word(flag, given, sample.Names()...)) // word has complained
	return t
}

func (p *parser) raw(r RawOptions) picture.RawOptions {
	o := picture.RawOptions{
		Type:   p.sampleType("--raw-type", r.Type),
		Endian: p.word("--raw-endian", r.Endian, "little", "big"),
		Layout: picture.Layout(p.word("--raw-layout", r.Layout, "interleaved", "planar", "stack")),
		Offset: p.number("--raw-offset", r.Offset, 1<<60),
		Stride: p.number("--raw-stride", r.Stride, picture.MaxRowBytes),
	}
	if r.Size == "" {
		return o
	}
	words := strings.Split(strings.NewReplacer("X", "x", "×", "x").Replace(r.Size), "x")
	ok := len(words) == 2 || len(words) == 3
	for i, axis := range []*int{&o.Width, &o.Height, &o.Channels}[:min(len(words), 3)] {
		n, err := strconv.Atoi(strings.TrimSpace(words[i]))
		*axis, ok = n, ok && err == nil && n > 0
	}
	p.check(ok, fmt.Sprintf("--raw-size is %q, but must be WxH or WxHxC, such as 1920x1080x3", r.Size))
	return o
}

// numberRange leaves an automatic range at 0:1, until the data has been read.
func (p *parser) numberRange(flag, given string) *plan.Range {
	switch given {
	case "":
		return nil
	case "auto":
		return &plan.Range{Hi: 1, Auto: true}
	}
	loText, hiText, _ := strings.Cut(given, ":")
	lo, loErr := strconv.ParseFloat(strings.TrimSpace(loText), 64)
	hi, hiErr := strconv.ParseFloat(strings.TrimSpace(hiText), 64)
	span := math.Abs(hi - lo)
	p.check(loErr == nil && hiErr == nil && span > 0 && !math.IsInf(span, 0),
		fmt.Sprintf("%s is %q, but must be auto or two different numbers, such as -428:8849", flag, given))
	const roomy = 1e290 // beyond it, a product with a sample's full scale leaves float64
	p.check(max(math.Abs(lo), math.Abs(hi)) <= roomy && span >= 1/roomy,
		fmt.Sprintf("%s is %q, but must lie within ±%g and span %g at least", flag, given, roomy, 1/roomy))
	return &plan.Range{Lo: lo, Hi: hi}
}

func (p *parser) pages(given string) (first, last int) {
	switch given {
	case "":
		return 0, 0
	case "all":
		return 0, lastOfAll
	}
	first, last, ok := names.ParseSpan(given)
	p.check(ok && first >= 0, fmt.Sprintf("--pages is %q, but must be all, N or A-B, counted from 0", given))
	return first, last
}

func (p *parser) attributes(given []string) (attributes []picture.Attribute) {
	for _, text := range given {
		attribute, err := codec.Lookup("exr").ParseAttribute(text)
		p.check(err == nil, fmt.Sprintf("--attr %q: %v", text, err))
		attributes = append(attributes, attribute)
	}
	return attributes
}

func (p *parser) frames(given string) []int {
	if given == "" {
		return nil
	}
	frames, err := names.ParseFrames(given)
	p.check(err == nil, fmt.Sprint(err))
	return frames
}

// shard counts the share from 0.
func (p *parser) shard(given string) (share, shares int) {
	shareText, sharesText, _ := strings.Cut(cmp.Or(given, "1/1"), "/")
	share, shareErr := strconv.Atoi(strings.TrimSpace(shareText))
	shares, sharesErr := strconv.Atoi(strings.TrimSpace(sharesText))
	p.check(shareErr == nil && sharesErr == nil && 1 <= share && share <= shares && shares <= math.MaxInt32,
		fmt.Sprintf("--shard is %q, but must be K/N with K from 1 to N", given))
	return share - 1, shares
}

func (p *parser) space(flag, given string) *colour.Space {
	if given == "" {
		return nil
	}
	space, err := colour.Parse(given)
	p.check(err == nil, fmt.Sprintf("%s: %v", flag, err))
	return space
}
