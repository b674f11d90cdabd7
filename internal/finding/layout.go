package finding

import (
	"fmt"
	"strings"

	"agent-browser/internal/base/text"
	"agent-browser/internal/page"
	"agent-browser/session"
	"agent-browser/state"
)

// OfDefects puts layout defects into words.
func OfDefects(defects []state.Defect) (findings []Finding) {
	for _, d := range defects {
		kind, message := describe(d.Defect)
		f := New(kind, d.Key, message, session.Element{Document: d.Document, ID: d.Subject.ID}, d.Cause.ID)
		f.Alike = d.Alike
		findings = append(findings, f)
	}
	return findings
}

func describe(d page.Defect) (Kind, string) {
	subject := Name(d.Subject)
	switch d.Symptom {
	case page.ScrollsSideways:
		scroller, how := "the page", "is "+extent(d.Subject, false)
		if d.Other != nil {
			scroller = d.Other.Selector
		}
		if d.Fits {
			how = "sticks out"
		}
		return Sideways, fmt.Sprintf("%s scrolls %dpx sideways: %s %s", scroller, d.Pixels, subject, how)
	case page.Clipped:
		return CutOff, fmt.Sprintf("%s is cut off by %s", subject, boxAround(d))
	case page.Spills:
		return Spill, fmt.Sprintf("%s spills %dpx out of %s", subject, d.Pixels, boxAround(d))
	case page.OffScreen:
		message := fmt.Sprintf("%s reaches %dpx off screen, where no scrolling leads", subject, d.Pixels)
		if d.Cause.ID != d.Subject.ID {
			message += fmt.Sprintf(": %s is %s", d.Cause.Selector, extent(d.Cause, d.Vertical))
		}
		if d.Other != nil && d.Cause.ID != d.Subject.ID {
			message += " and fixed"
		}
		return OffScreen, message
	case page.Overlaps:
		return Overlap, fmt.Sprintf("%s overlaps %s by %dpx%s", subject, Name(*d.Other), d.Pixels, blame(d))
	case page.Obscured:
		return Overlap, fmt.Sprintf("%s has %dpx hidden under %s%s", subject, d.Pixels, Name(*d.Other), blame(d))
	case page.UnderBar:
		return Overlap, fmt.Sprintf("%s stays under %s, which is fixed and %s", subject, d.Other.Selector, extent(*d.Other, d.Vertical))
	case page.LinesOverlap:
		return Overlap, fmt.Sprintf("%s has lines that overlap by %dpx", subject, d.Pixels)
	case page.BrokenImage:
		// A message is masked as the page's own text is, which would leave a token in the query.
		address, _, _ := strings.Cut(d.Values[0], "?")
		return Image, fmt.Sprintf("%s did not load: %s", subject, text.Clip(address, 100))
	case page.Stretched:
		return Image, fmt.Sprintf("%s is stretched from %s to %.0fx%.0f", subject, d.Values[0], d.Subject.Box.Width, d.Subject.Box.Height)
	case page.Unreadable:
	}
	return Unreadable, fmt.Sprintf("%s is unreadable: %s on %s", subject, d.Values[0], d.Values[1])
}

func extent(element page.Named, vertical bool) string {
	if vertical {
		return fmt.Sprintf("%.0fpx high", element.Box.Height)
	}
	return fmt.Sprintf("%.0fpx wide", element.Box.Width)
}

func boxAround(d page.Defect) string {
	name := d.Other.Selector
	if d.Other.ID == d.Subject.ID {
		name = "its own box"
	}
	return name + ", which is " + extent(*d.Other, d.Vertical)
}

// blame names the cause of an overlap, where that is a third element.
func blame(d page.Defect) string {
	if d.Cause.ID == d.Subject.ID || d.Cause.ID == d.Other.ID {
		return ""
	}
	return fmt.Sprintf("; see %s, which is %s", d.Cause.Selector, extent(d.Cause, d.Vertical))
}
