package finding

import (
	"fmt"

	"agent-browser/internal/page"
	"agent-browser/session"
)

func ofGroup(kind Kind, d *session.Document, group page.Group, problem, detail string) Finding {
	name := Name(group.Element)
	if detail != "" {
		name += ", " + detail
	}
	f := New(kind, fmt.Sprint(problem, group.Markup), name+": "+problem, session.Element{Document: d, ID: group.Element.ID}, group.Element.ID)
	f.Alike, f.Element, f.Problem, f.Detail = group.Alike, name, problem, detail
	return f
}

// OfViolation puts a result of axe-core into words.
func OfViolation(d *session.Document, violation page.Violation) Finding {
	f := ofGroup(Axe, d, violation.Group, violation.Help+" ("+violation.Rule+")", violation.Detail)
	f.Rule = violation.Rule
	return f
}

var keyboardProblems = map[page.KeyboardProblem]string{
	page.TakesNoFocus:  "Tab cannot reach it, since it takes no focus",
	page.Skipped:       "Tab skips it",
	page.FocusUnmarked: "nothing shows that it has the focus",
	page.FocusHidden:   "it takes the focus while it cannot be seen",
}

// OfKeyboardFault puts a fault into words.
func OfKeyboardFault(d *session.Document, fault page.KeyboardFault) Finding {
	return ofGroup(Keyboard, d, fault.Group, keyboardProblems[fault.Problem], "")
}

// OfTrap is a finding for a round of stops, of which the element is the first, that the focus cannot leave.
func OfTrap(d *session.Document, first page.Named, stops int) Finding {
	problem := "it traps the focus, which Tab does not move on"
	if stops > 1 {
		problem = fmt.Sprintf("the focus is trapped in a cycle of %d controls that begins here", stops)
	}
	return ofGroup(Keyboard, d, page.Group{Element: first}, problem, "")
}
