package source

import (
	"errors"
	"fmt"

	"github.com/imgconv/imgconv/internal/picture"
)

// selectPart selects the page that has a name, as the parts of an EXR do.
func (f *File) selectPart(name string) error {
	var names []string
	var unreadable error
	for index := range f.pages.Pages() {
		reader, err := f.pages.Page(index)
		if err != nil { // a deep part does not hide the flat ones after it
			unreadable = WithPage(index, f.pages.Pages(), err)
			continue
		}
		for _, a := range reader.Header().Attributes {
			if a.Name != "name" {
				continue
			}
			if string(a.Value) == name {
				f.Selected = []int{index}
				return nil
			}
			names = append(names, string(a.Value))
		}
	}
	reason := fmt.Sprintf("--pages is %q, but must be all, a list of numbers, or one of the file's part names, which are %q", name, names)
	if unreadable != nil {
		return fmt.Errorf("%s; %w", reason, unreadable)
	}
	return picture.Usage(errors.New(reason))
}
