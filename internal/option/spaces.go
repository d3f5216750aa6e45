package option

import (
	"fmt"
	"strings"

	"github.com/imgconv/imgconv/internal/colour"
)

// spaceList describes the colour spaces, one on each line.
func spaceList() string {
	var list strings.Builder
	for _, name := range colour.Names() {
		fmt.Fprintf(&list, "\n%s: %s", name, colour.Describe(name))
	}
	return list.String()
}
