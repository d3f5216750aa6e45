package dwa

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/imgconv/imgconv/internal/compress/block"
	"github.com/imgconv/imgconv/internal/sample"
)

type scheme uint8

const (
	schemeDeflated scheme = iota
	schemeLossy
	schemeRuns
)

// pixelTypes is indexed by OpenEXR's numbers.
var pixelTypes = [...]sample.Type{sample.U32, sample.F16, sample.F32}

// rule gives a scheme to the channels of a type whose names end in suffix.
type rule struct {
	suffix    string
	pixelType sample.Type
	anyCase   bool
	scheme    scheme
	colour    uint8 // 1 to 3 for red, green and blue; otherwise 0
}

// legacyRules is what versions 0 and 1 imply, in the form that version 2 stores.
var legacyRules = func() (rules []byte) {
	const anyCase = 1
	for colour, suffixes := range []string{"y by ry", "r red", "g grn green", "b blu blue"} {
		for suffix := range strings.FieldsSeq(suffixes) {
			flags := byte(colour)<<4 | byte(schemeLossy)<<2 | anyCase
			rules = append(append(rules, suffix...), 0, flags, 1)
			rules = append(append(rules, suffix...), 0, flags, 2)
		}
	}
	for pixelType := range pixelTypes {
		rules = append(rules, 'a', 0, byte(schemeRuns)<<2|anyCase, byte(pixelType))
	}
	return rules
}()

func parseRules(src []byte) (rules []rule, err error) {
	for len(src) > 0 {
		suffix, rest, _ := bytes.Cut(src, []byte{0})
		if len(rest) < 2 {
			return nil, fmt.Errorf("the DWA rule for %.32q is cut short", suffix)
		}
		flags, pixelType := rest[0], int(rest[1])
		r := rule{suffix: string(suffix), anyCase: flags&1 != 0, scheme: scheme(flags >> 2 & 3), colour: flags >> 4}
		if r.scheme > schemeRuns || r.colour > 3 || pixelType >= len(pixelTypes) {
			return nil, fmt.Errorf("the DWA rule for %.32q has unknown flags %#x or type %d", suffix, flags, pixelType)
		}
		r.pixelType = pixelTypes[pixelType]
		rules, src = append(rules, r), rest[2:]
	}
	return rules, nil
}

// match returns the last rule that applies. Without one a channel is deflated.
func match(rules []rule, suffix string, pixelType sample.Type) rule {
	for _, r := range slices.Backward(rules) {
		if r.pixelType == pixelType && (r.suffix == suffix || r.anyCase && strings.EqualFold(r.suffix, suffix)) {
			return r
		}
	}
	return rule{scheme: schemeDeflated}
}

type channel struct {
	block.Channel
	offset int // the bytes of one pixel in the channels before it
}

// plan lists each scheme's channels in the order of its stream.
type plan struct {
	deflated, runs []channel
	lossy          [][]channel // each layer's red, green and blue, then single channels

	// What the plan was made from, which seldom changes within a file.
	rules    []byte
	channels []block.Channel
}

func (p *plan) update(stored []byte, channels []block.Channel) error {
	if bytes.Equal(stored, p.rules) && slices.Equal(channels, p.channels) {
		return nil
	}
	rules, err := parseRules(stored)
	if err != nil {
		return err
	}
	next := plan{rules: slices.Clone(stored), channels: slices.Clone(channels)}
	if err := next.classify(rules); err != nil {
		return err
	}
	*p = next
	return nil
}

func (p *plan) classify(rules []rule) error {
	var lossy []channel
	var layers [][3]channel // in the order of their first channels
	layerIndex := map[string]int{}
	offset := 0
	for _, stored := range p.channels {
		c := channel{stored, offset}
		offset += c.Type.Size()
		dot := strings.LastIndexByte(c.Name, '.') + 1
		layer, known := layerIndex[c.Name[:dot]]
		if !known {
			layer, layers = len(layers), append(layers, [3]channel{})
			layerIndex[c.Name[:dot]] = layer
		}
		switch r := match(rules, c.Name[dot:], c.Type); {
		case r.scheme == schemeDeflated:
			p.deflated = append(p.deflated, c)
		case r.scheme == schemeRuns:
			p.runs = append(p.runs, c)
		case !c.Type.Float():
			return fmt.Errorf("a DWA rule makes the integer channel %q lossy", c.Name)
		default:
			lossy = append(lossy, c)
			if r.colour > 0 {
				layers[layer][r.colour-1] = c
			}
		}
	}
	p.groupLossy(lossy, layers)
	return nil
}

func (p *plan) groupLossy(lossy []channel, layers [][3]channel) {
	grouped := map[channel]bool{}
	for _, colours := range layers {
		if !slices.Contains(colours[:], channel{}) {
			p.lossy = append(p.lossy, colours[:])
			for _, c := range colours {
				grouped[c] = true
			}
		}
	}
	for _, c := range lossy {
		if !grouped[c] {
			p.lossy = append(p.lossy, []channel{c})
		}
	}
}
