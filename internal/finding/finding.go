// Package finding puts what is wrong with a page's layout or accessibility into words, and ties it to a ref and a line of source.
package finding

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"agent-browser/internal/base/text"
	"agent-browser/internal/page"
	"agent-browser/session"
	"agent-browser/state"
)

// Kind is a class of findings.
type Kind string

// The values of Kind.
const (
	Sideways   Kind = "sideways"
	CutOff     Kind = "cut_off"
	Overlap    Kind = "overlap"
	Spill      Kind = "spill"
	OffScreen  Kind = "off_screen"
	Image      Kind = "image"
	Unreadable Kind = "unreadable"
	Axe        Kind = "axe"
	Keyboard   Kind = "keyboard"
)

// Finding is one cause of something that is wrong with a page.
type Finding struct {
	Kind Kind `json:"kind"`
	// Rule is the id of an axe-core rule.
	Rule    string `json:"rule,omitempty"`
	Message string `json:"message" mask:"shown"`
	// Target is the ref of the element that the message begins with, or else a selector.
	Target string `json:"target"`
	// Widths are the viewports in which it was found.
	Widths []int `json:"widths"`
	// Source is the file and line that rendered the cause, or "".
	Source string `json:"source"`
	// Alike counts the further elements that have it for the same reason.
	Alike int `json:"alike,omitempty"`
	// Scheme is "light" or "dark" for one that shows only in that colour scheme.
	Scheme string `json:"scheme,omitempty"`
	// MayComeFromResizing means that a script sized the element, and that the page might not have it if it were loaded at that width.
	MayComeFromResizing bool `json:"mayComeFromResizing,omitempty"`

	// IsRef says that Target is a ref.
	IsRef bool `json:"-"`
	// Element and Problem are the two halves of the message, for a list by problem. Detail is what was measured. Those of the layout have none.
	Element string `json:"-" mask:"shown"`
	Problem string `json:"-"`
	Detail  string `json:"-"`
	// Key is the same for one finding at each width, and on each page that shares its markup.
	Key string `json:"-"`

	// The dispatcher's masked copy has none of these.
	subject, cause session.Element
}

// New makes a finding whose message begins with its subject. The cause is the element of the same document that is to be changed.
func New(kind Kind, key, message string, subject session.Element, cause int) Finding {
	return Finding{Kind: kind, Key: key, Message: message, Widths: []int{}, subject: subject, cause: session.Element{Document: subject.Document, ID: cause}}
}

// Subject is the element that the finding is about.
func (f Finding) Subject() session.Element { return f.subject }

// IsOfLayout is false for the findings of axe-core and of the keyboard.
func (f Finding) IsOfLayout() bool { return f.Kind != Axe && f.Kind != Keyboard }

// IsSameCause says whether two findings of one page, from different viewports, call for one change.
func (f Finding) IsSameCause(other Finding) bool {
	isOfShape := func(kind Kind) bool { return kind != Image && kind != Unreadable }
	return f.Key == other.Key || isOfShape(f.Kind) && isOfShape(other.Kind) && f.cause == other.cause
}

// Filter says whether a finding is to be left out.
type Filter func(Finding) bool

// Drops is false for a nil Filter.
func (filter Filter) Drops(f Finding) bool { return filter != nil && filter(f) }

// String is the finding as one line.
func (f Finding) String() string {
	line := f.Message
	if f.IsRef && f.Kind == Sideways {
		line = strings.Replace(line, ": ", ": ref="+f.Target+" ", 1)
	} else if f.IsRef {
		line = "ref=" + f.Target + " " + line
	}
	if f.Source != "" {
		line += " (" + f.Source + ")"
	}
	if f.Alike > 0 {
		line += fmt.Sprintf(", and %d more like it", f.Alike)
	}
	if f.MayComeFromResizing {
		line += "; this may come only from resizing, so load the page at that width to be sure"
	}
	return text.OneLine(line)
}

// Name is an element as a finding names it: by its role or its tag, and its text.
func Name(element page.Named) string {
	tag, _, _ := strings.Cut(strings.ReplaceAll(element.Selector, "#", "."), ".")
	switch {
	case element.Text != "":
		return cmp.Or(element.Role, tag) + " " + text.Quote(element.Text)
	case element.Role == "" || element.Role == tag:
		return element.Selector
	}
	return element.Role + " " + element.Selector
}

// SourceOf is the file and line that rendered an element, or "" where that is not known.
func SourceOf(ctx context.Context, element session.Element) string {
	sources, _ := element.Sources(ctx) // one that has gone has none
	if len(sources) == 0 {
		return ""
	}
	return session.Source{File: sources[0].File, Line: sources[0].Line}.String()
}

// Trace looks up the source of the finding.
func (f *Finding) Trace(ctx context.Context) {
	if f.Source = SourceOf(ctx, f.cause); f.Source == "" && f.cause != f.subject {
		f.Source = SourceOf(ctx, f.subject)
	}
}

// Address gives the finding a selector as its target. One whose element has gone keeps none.
func (f *Finding) Address(ctx context.Context) {
	if address, err := f.subject.Document.Address(ctx, f.subject.ID); err == nil {
		f.Target = state.TargetAt(address)
	}
}

// GiveRefs makes its ref the target of each finding that is about a control. Naming a ref shows it to the caller.
func GiveRefs(v *state.View, t *state.Tree, findings []Finding) {
	if len(findings) == 0 {
		return
	}
	matches := make([]state.Match, len(findings))
	for i, f := range findings {
		matches[i].Element = f.subject
	}
	for i, ref := range v.RefsOf(t, matches) {
		if ref != "" {
			findings[i].Target, findings[i].IsRef = ref, true
		}
	}
}
