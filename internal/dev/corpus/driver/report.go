package driver

import (
	"encoding/json"
	"slices"
	"time"
)

// Report holds the parts of a JSON report that the corpus reads.
type Report struct {
	Error *Failure
	Steps []struct{ NoEffect bool }
	State struct {
		URL      string
		Elements []Element
		Page     []string
	}
	Events struct {
		Pending []string
		// Later is only looked for, so it may take any shape.
		Later   json.RawMessage
		Dialogs []Dialog
		Tabs    []struct{ Current bool }
	}
	Errors struct{ Console, Network []PageError }

	Returned time.Time     `json:"-"`
	Took     time.Duration `json:"-"`
}

// Element is a control that a report lists.
type Element struct {
	Ref, Role, Name, Type string
	// These are true when set, but for checked, which may be "mixed".
	Disabled, Readonly, Checked, Expanded any
	Value                                 any
}

// Holds is what expect --value compares: a field's text, or "true" for a box that is checked.
func (e Element) Holds() string {
	if e.Checked == true {
		return "true"
	}
	text, _ := e.Value.(string)
	return text
}

// Dialog is an alert, a confirm or a prompt.
type Dialog struct{ Open bool }

// PageError is a console error or a failed request.
type PageError struct {
	Text, Method, URL string
	New               bool
}

// NoEffect says whether the report calls its step without effect.
func (r *Report) NoEffect() bool { return len(r.Steps) == 1 && r.Steps[0].NoEffect }

// AdmitsMore says whether the report has a Pending or a Later line.
func (r *Report) AdmitsMore() bool {
	return len(r.Events.Pending) > 0 || !slices.Contains([]string{"", "null", "[]"}, string(r.Events.Later))
}

// HasOpenDialog says whether a dialog has frozen the page.
func (r *Report) HasOpenDialog() bool {
	return slices.ContainsFunc(r.Events.Dialogs, func(d Dialog) bool { return d.Open })
}

// NewErrors lists the errors that no earlier report printed.
func (r *Report) NewErrors() (texts []string) {
	for _, e := range slices.Concat(r.Errors.Console, r.Errors.Network) {
		if e.New {
			texts = append(texts, e.Text+e.URL)
		}
	}
	return texts
}
