package option

import "fmt"

// Pages says which pages of a file to read. The zero value is the first, by default.
type Pages struct {
	given       string
	all         bool
	first, last int
}

func parsePages(r *Request, given string) error {
	if given == "all" {
		r.Pages = Pages{given: given, all: true}
		return nil
	}
	first, last, ok := parseSpan(given)
	if !ok || first < 0 {
		return mustBe("all, N or A-B, counted from 0")
	}
	r.Pages = Pages{given: given, first: first, last: last}
	return nil
}

// Given reports whether the user chose the pages.
func (p Pages) Given() bool { return p.given != "" }

// All reports whether every page is wanted, however many there are.
func (p Pages) All() bool { return p.all }

// Stack reports whether the user asked for a stack, even if it turns out to have one page.
func (p Pages) Stack() bool { return p.all || p.first != p.last }

// Of lists the pages that are wanted of a file that has so many.
func (p Pages) Of(count int) (indices []int, err error) {
	if p.all {
		p.last = count - 1
	}
	if p.last >= count {
		return nil, fmt.Errorf("--pages %s: the file has %d, numbered from 0", p.given, count)
	}
	for i := p.first; i <= p.last; i++ {
		indices = append(indices, i)
	}
	return indices, nil
}
