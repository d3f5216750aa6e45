package option

import (
	"image"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/imgconv/imgconv/internal/picture"
)

func parseCrop(r *Request, given string) error {
	problem := mustBe("WxH+X+Y, such as 512x512+100+0")
	parts := strings.Split(given, "+")
	size, ok := parseSize(parts[0])
	if !ok || len(size) != 2 || len(parts) != 3 {
		return problem
	}
	x, errX := strconv.Atoi(strings.TrimSpace(parts[1]))
	y, errY := strconv.Atoi(strings.TrimSpace(parts[2]))
	if errX != nil || errY != nil || min(x, y) < 0 || max(x, y, size[0], size[1]) > picture.MaxSide {
		return problem
	}
	r.Settings.Crop = image.Rect(x, y, x+size[0], y+size[1])
	return nil
}

func parseRotate(row *Row, r *Request, given reflect.Value) error {
	degrees := int(given.Int())
	if text := strconv.Itoa(degrees); !slices.Contains(row.Choices, text) {
		return row.explain(text, mustBe("one of "+strings.Join(row.Choices, ", ")))
	}
	r.Settings.QuarterTurns = degrees / 90
	return nil
}
