package oracle

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
)

// Fewer changed pixels than this can be a blinking caret.
const leastChangedPixels = 40

// Any click moves the pointer and the focus, so the classes that follow those are no effect of it.
var pointerClass = regexp.MustCompile(`(?i)focus|hover|ripple|activated|touched|mouse|keyboard|blink`)

// Effect describes a change between two pages that both the DOM and the pixels show, or returns "". Both need screenshots.
func Effect(before, after *Page) string {
	if before.URL != after.URL {
		return "the URL became " + after.URL
	}
	showsIn := func(box Rect) bool {
		return changedPixels(before.Screenshot, after.Screenshot, box) >= leastChangedPixels
	}
	if !showsIn(after.Viewport()) {
		return ""
	}
	for _, t := range onlyPainted(after.texts()) {
		if old := before.Same(t.node); !hasSameText(old, t.node) && showsIn(t.box) {
			return fmt.Sprintf("%s appeared", t)
		} else if old != nil && math.Hypot(old.Box.X-t.node.Box.X, old.Box.Y-t.node.Box.Y) > 30 && showsIn(t.box) {
			return fmt.Sprintf("%s moved", t)
		}
	}
	for _, t := range onlyPainted(before.texts()) {
		if !hasSameText(after.Same(t.node), t.node) && showsIn(t.box) {
			return fmt.Sprintf("%s went away", t)
		}
	}
	var controls []Rect
	for _, n := range after.Nodes {
		if n.isAccessibleControl() || n.isBareClickable() {
			controls = append(controls, n.Box.grown(8))
		}
	}
	for _, n := range after.Nodes {
		old := before.Same(n)
		if old == nil || !n.Rendered {
			continue
		}
		if change := stateChange(old, n); change != "" && showsIn(n.Box.grown(2)) {
			return fmt.Sprintf("%s %s", n, change)
		}
		// Controls that float over a canvas light up under the pointer.
		if n.Tag == "canvas" && changedPixels(before.Screenshot, after.Screenshot, n.Box, controls...) >= 10*leastChangedPixels {
			return fmt.Sprintf("%s was redrawn", n)
		}
	}
	return ""
}

func hasSameText(a, b *Node) bool {
	return a != nil && a.Rendered && a.Text == b.Text && a.Value == b.Value
}

func stateChange(old, n *Node) string {
	for _, state := range []string{"checked", "expanded", "selected", "pressed", "disabled"} {
		if old.States[state] != n.States[state] && old.Role == n.Role {
			return fmt.Sprintf("became %s=%q", state, n.States[state])
		}
	}
	had, has := strings.Fields(old.Attrs["class"]), strings.Fields(n.Attrs["class"])
	for _, class := range slices.Concat(had, has) {
		if slices.Contains(had, class) != slices.Contains(has, class) && !pointerClass.MatchString(class) {
			return "changed its class " + class
		}
	}
	return ""
}
