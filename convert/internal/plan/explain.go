package plan

import (
	"fmt"
	"strings"

	"github.com/imgconv/imgconv/internal/kernel"
)

// Explain says in words what the plan does to the numbers.
func (p *Plan) Explain() []string {
	var lines, names []string
	for i, r := range p.routes {
		names = append(names, r.name)
		if i+1 == len(p.routes) || p.routes[i+1].explain() != r.explain() {
			lines, names = append(lines, strings.Join(names, " ")+": "+r.explain()), nil
		}
	}
	return lines
}

func (r *route) explain() string {
	text := "the number itself"
	if s := r.direct.Scale; r.isConstant() {
		text = fmt.Sprint(r.input.Constant)
	} else if s != kernel.Identity {
		text = "v"
		if s.Mul != 1 {
			text += fmt.Sprintf(" * %.10g", s.Mul)
		}
		if s.Add != 0 {
			text = fmt.Sprintf("(%s + %.10g)", text, s.Add)
		}
		if s.Div != 1 {
			text += fmt.Sprintf(" / %.10g", s.Div)
		}
	}
	if r.recoloured {
		text += ", in another space"
	} else if r.viaFloat {
		text += ", times alpha"
	}
	text += fmt.Sprintf(", as %s", r.to)
	if r.direct.HasNodata && !r.direct.Uncounted {
		text += fmt.Sprintf("; nodata becomes %g", r.direct.Fill)
	}
	return text
}
