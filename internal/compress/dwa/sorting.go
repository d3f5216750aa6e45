package dwa

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/imgconv/imgconv/internal/compress/block"
)

// A channel is one of a canvas, with its place in a row.
type channel struct {
	block.Channel
	offset int // the bytes of one pixel in the channels before it
}

// A sorting lists each scheme's channels in the order of its stream.
type sorting struct {
	deflated, runs []channel
	lossy          [][]channel // each layer's red, green and blue, then single channels

	// What the sorting was made from, which seldom changes within a file.
	rules    []byte
	channels []block.Channel
}

// update sorts the channels by the stored rules, unless neither has changed.
func (s *sorting) update(stored []byte, channels []block.Channel) error {
	if bytes.Equal(stored, s.rules) && slices.Equal(channels, s.channels) {
		return nil
	}
	rules, err := parseRules(stored)
	if err != nil {
		return err
	}
	next := sorting{rules: slices.Clone(stored), channels: slices.Clone(channels)}
	if err := next.classify(rules); err != nil {
		return err
	}
	*s = next
	return nil
}

func (s *sorting) classify(rules []rule) error {
	var lossy []channel
	var layers [][3]channel // in the order of their first channels
	layerIndex := map[string]int{}
	offset := 0
	for _, stored := range s.channels {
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
			s.deflated = append(s.deflated, c)
		case r.scheme == schemeRuns:
			s.runs = append(s.runs, c)
		case !c.Type.Float():
			return fmt.Errorf("a DWA rule makes the integer channel %q lossy", c.Name)
		default:
			lossy = append(lossy, c)
			if r.colour > 0 {
				layers[layer][r.colour-1] = c
			}
		}
	}
	s.groupLossy(lossy, layers)
	return nil
}

func (s *sorting) groupLossy(lossy []channel, layers [][3]channel) {
	grouped := map[channel]bool{}
	for _, colours := range layers {
		if !slices.Contains(colours[:], channel{}) {
			s.lossy = append(s.lossy, colours[:])
			for _, c := range colours {
				grouped[c] = true
			}
		}
	}
	for _, c := range lossy {
		if !grouped[c] {
			s.lossy = append(s.lossy, []channel{c})
		}
	}
}

// skipsCurve reports whether a group is transformed as it is. The colour transform
// takes the curve whatever pLinear says.
func skipsCurve(group []channel) bool { return len(group) == 1 && group[0].Linear }
