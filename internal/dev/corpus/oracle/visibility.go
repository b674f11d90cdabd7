package oracle

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Visibility says whether a person sees something. The values are ordered from least to most seen.
type Visibility int

// Only what is Painted must be in the tree, and only what is Hidden must not be.
const (
	Hidden Visibility = iota
	// Elsewhere is out of view, where scrolling may reach it.
	Elsewhere
	Covered
	Painted
)

// The reasons for Hidden that other rules ask about.
const (
	transparent = "transparent"
	cutOff      = "cut off"
)

type appearance struct {
	Visibility
	// box is the part that is in view.
	box    Rect
	reason string
}

func hidden(reason string) appearance { return appearance{reason: reason} }

var (
	svgDefinitions = []string{"defs", "symbol", "clippath", "mask", "marker", "pattern"}
	clippedAway    = regexp.MustCompile(`^rect\([01]px, [01]px, [01]px, [01]px\)$|^inset\((50|100)%\)$`)
	// Grids and editors hide their overflow and scroll it by script.
	scriptedScroller = regexp.MustCompile(`(?i)scroll|\b(tree)?grid\b|\bcode\b`)
	colourAlpha      = regexp.MustCompile(`(?:^rgba\(.*,|/) ([\d.e-]+)\)$`)
)

// inView applies styles and clipping to a box of a node's, and does not ask what lies over it.
func (n *Node) inView(box Rect) appearance {
	switch {
	case !n.Rendered || n.isInSkippedContent():
		return hidden("not rendered")
	case n.Style["visibility"] == "hidden" || n.Style["visibility"] == "collapse":
		return hidden("visibility: hidden")
	case box.isSliver():
		return hidden("no size")
	}
	seen := appearance{Visibility: Painted, box: box}
	// position is that of the last box that was placed, and decides which ancestors can clip it.
	position, inTopLayer := "static", false
	for at := range n.selfAndAncestors() {
		if at.Tag == "#document" {
			seen, position, inTopLayer = at.clipToViewport(seen, position), "static", false
		} else if at.Rendered && at.Tag != "#text" && !inTopLayer {
			if clippedAway.MatchString(at.Style["clip-path"]) || at.isOutOfFlow() && clippedAway.MatchString(at.Style["clip"]) {
				return hidden("clipped away")
			}
			if at.containsPositioned(position) {
				if at != n {
					seen = at.clipOverflow(seen)
				}
				position = at.Style["position"]
			}
			inTopLayer = at.Style["overlay"] == "auto"
		}
		if seen.Visibility == Hidden {
			return seen
		}
	}
	if n.opacity() < 0.05 {
		return appearance{box: seen.box, reason: transparent}
	}
	return seen
}

// isInSkippedContent finds what has a layout box and yet is never painted.
func (n *Node) isInSkippedContent() bool {
	return n.Closest(func(at *Node) bool {
		if at.Style["display"] == "none" || slices.Contains(svgDefinitions, at.Tag) {
			return true
		}
		parent := at.Parent
		return parent != nil && (parent.Style["content-visibility"] == "hidden" ||
			parent.Tag == "details" && !parent.Has("open") && at.Tag != "summary" ||
			at.Tag == "#document" && parent.Style["visibility"] == "hidden")
	}) != nil
}

func (n *Node) isOutOfFlow() bool {
	return n.Style["position"] == "absolute" || n.Style["position"] == "fixed"
}

func (n *Node) isSet(property string) bool {
	return n.Style[property] != "" && n.Style[property] != "none"
}

func (n *Node) containsPaint() bool {
	contain := n.Style["contain"]
	return contain == "strict" || contain == "content" || strings.Contains(contain, "paint")
}

// containsPositioned says whether the node is a containing block for a descendant with that position.
func (n *Node) containsPositioned(position string) bool {
	forFixed := n.isSet("transform") || n.isSet("translate") || n.containsPaint() || strings.Contains(n.Style["contain"], "layout")
	switch position {
	case "fixed":
		return forFixed
	case "absolute":
		return forFixed || n.Style["position"] != "static"
	}
	return true
}

func (n *Node) clipOverflow(seen appearance) appearance {
	// The overflow of the root, or else of the body, belongs to the viewport.
	if n.Tag == "html" || n.Tag == "body" && n.Parent.Style["overflow-y"] == "visible" || n.Style["display"] == "inline" {
		return seen
	}
	const far = 1e9
	for _, axis := range []struct {
		overflow string
		band     Rect
	}{{n.Style["overflow-x"], Rect{n.Box.X, -far, n.Box.Width, 2 * far}}, {n.Style["overflow-y"], Rect{-far, n.Box.Y, 2 * far, n.Box.Height}}} {
		if axis.overflow == "visible" && !n.containsPaint() {
			continue
		}
		if inside := seen.box.intersect(axis.band); !inside.isSliver() {
			seen.box = inside
		} else if !n.Box.isSliver() && (axis.overflow == "auto" || axis.overflow == "scroll" || n.scrollsByScript()) {
			// Scrolling would bring it into this box, which the ancestors may clip in turn.
			return appearance{Visibility: Elsewhere, box: n.Box}
		} else {
			return hidden(cutOff)
		}
	}
	return seen
}

func (n *Node) scrollsByScript() bool {
	return scriptedScroller.MatchString(n.Attrs["class"]) || n.Closest(func(at *Node) bool { return scriptedScroller.MatchString(at.Attrs["role"]) }) != nil
}

func (n *Node) clipToViewport(seen appearance, position string) appearance {
	if inside := seen.box.intersect(n.Box); !inside.isSliver() {
		seen.box = inside
		return seen
	}
	if position == "fixed" || n.Box.isSliver() || seen.box.right() <= n.Box.X-n.ScrollX || seen.box.bottom() <= n.Box.Y-n.ScrollY {
		return hidden("off screen")
	}
	return appearance{Visibility: Elsewhere, box: n.Box}
}

func (n *Node) opacity() float64 {
	product := 1.0
	for at := range n.selfAndAncestors() {
		if value, err := strconv.ParseFloat(at.Style["opacity"], 64); err == nil && at.Tag != "#text" {
			product *= value
		}
		if at.Style["overlay"] == "auto" {
			break
		}
	}
	return product
}

// cover is a box that hides or dims what was painted before it.
type cover struct {
	node *Node
	box  Rect
}

func (n *Node) backgroundAlpha() float64 {
	switch colour := n.Style["background-color"]; {
	case n.Tag == "img" || n.Tag == "canvas" || n.Tag == "video" || n.Tag == "iframe":
		return 1
	case colour == "" || n.Tag == "#text":
		return 0
	case colourAlpha.MatchString(colour):
		alpha, _ := strconv.ParseFloat(colourAlpha.FindStringSubmatch(colour)[1], 64) // the pattern admits only numbers
		return alpha
	}
	return 1
}

func (p *Page) isCovered(n *Node, at Point) bool {
	if p.covers == nil {
		p.covers = []cover{}
		for _, other := range p.Nodes {
			if alpha := other.backgroundAlpha(); alpha > 0 && alpha*other.opacity() >= 0.2 {
				if seen := other.inView(other.Box); seen.Visibility == Painted {
					p.covers = append(p.covers, cover{other, seen.box})
				}
			}
		}
	}
	for _, c := range p.covers {
		if c.node.PaintOrder > n.PaintOrder && c.box.holds(at) && !c.node.contains(n) && !n.contains(c.node) {
			return true
		}
	}
	return false
}

func (p *Page) boxAppearance(n *Node, box Rect) appearance {
	seen := n.inView(box)
	if seen.Visibility == Painted && p.isCovered(n, seen.box.centre()) {
		seen.Visibility = Covered
	}
	return seen
}

// lineAppearance lets the pixels have the last word, since they know of every mask, back face and colour.
func (p *Page) lineAppearance(n *Node, line Rect) appearance {
	seen := p.boxAppearance(n, line)
	switch {
	case seen.Visibility != Painted:
	case seen.box.Height < line.Height/2 || seen.box.Width < min(line.Width, 6):
		seen.Visibility = Elsewhere // too little shows to be read
	case p.Screenshot != nil && !hasInk(p.Screenshot, seen.box):
		return hidden("no pixels")
	}
	return seen
}

// elementAppearance looks inside an element that has no box to speak of, since its children may overflow it.
func (p *Page) elementAppearance(n *Node) appearance {
	best := p.boxAppearance(n, n.Box)
	if best.Visibility == Hidden && (!n.Rendered || n.Box.isSliver()) {
		for _, child := range n.Children {
			if seen := p.elementAppearance(child); seen.Visibility > best.Visibility {
				best = seen
			}
		}
	}
	return best
}
