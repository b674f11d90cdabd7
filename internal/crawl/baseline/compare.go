package baseline

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"agent-browser/internal/base/diff"
	"agent-browser/internal/base/lazy"
	"agent-browser/internal/base/text"
)

// The facts of a node's box.
const (
	X      = "x"
	Y      = "y"
	Width  = "width"
	Height = "height"
)

// Rounding alone can change a box by this much.
const tolerance = 1

var (
	// Two loads in a row agree on these, and a load tomorrow does not.
	moment = lazy.Regexp(`(?i)\b(\d{4}-\d\d-\d\d(T[\d:.]+Z?)?|\d{1,2}[/.]\d{1,2}[/.]\d{2,4}|\d{1,2}:\d\d(:\d\d)?(\s?[ap]\.?m\.?)?|just now|(\d+|an?|a few|less than a) ?(second|minute|hour|day|week|month|year|sec|min|[smhd])s? ago|` +
		`((mon|tues?|wed(nes)?|thu(rs)?|fri|sat(ur)?|sun)(day)?,? )?(\d{1,2} )?` +
		`(jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?|oct(ober)?|(nov|dec)(ember)?)\.? \d{1,4}(st|nd|rd|th)?(,? \d{4})?)\b`)
	sizedByThemselves = []string{"button", "img", "checkbox", "radio", "switch", "tab"}
	rgb               = lazy.Regexp(`rgb\((\d+), (\d+), (\d+)\)`)
)

func (n Node) String() string {
	if n.Name == "" {
		return n.Role
	}
	return n.Role + " " + text.Quote(text.Clip(n.Name, 60))
}

func keysOf(nodes []Node) (keys []string) {
	for _, n := range nodes {
		keys = append(keys, n.Role+" "+moment().ReplaceAllString(n.Name, "\x00"))
	}
	return keys
}

// pair is a node before and after. One side is nil for a node that came or went.
type pair struct {
	before, after *Node
	renamed       bool
}

// align pairs the nodes that are the same, and then, between those, the ones of one role.
func align(before, after []Node) (pairs []pair) {
	oldStart, newStart := 0, 0
	for at, from := range append(diff.Match(keysOf(before), keysOf(after)), len(before)) {
		if from < 0 {
			continue
		}
		for i := oldStart; i < from; i++ {
			same := slices.IndexFunc(after[newStart:at], func(n Node) bool { return n.Role == before[i].Role })
			if same < 0 {
				pairs = append(pairs, pair{before: &before[i]})
				continue
			}
			for same += newStart; newStart < same; newStart++ {
				pairs = append(pairs, pair{after: &after[newStart]})
			}
			pairs, newStart = append(pairs, pair{&before[i], &after[same], true}), same+1
		}
		for ; newStart < at; newStart++ {
			pairs = append(pairs, pair{after: &after[newStart]})
		}
		if at < len(after) {
			pairs = append(pairs, pair{before: &before[from], after: &after[at]})
		}
		oldStart, newStart = from+1, at+1
	}
	return pairs
}

// Steady is what two loads of a page agree on.
func Steady(first, second []Node) (nodes []Node) {
	for _, p := range align(first, second) {
		if p.before == nil {
			p.before, p.after = p.after, nil
		}
		node := *p.before
		if node.Facts = maps.Clone(node.Facts); p.after == nil || p.renamed {
			node.Varies, node.Facts = true, nil
		}
		maps.DeleteFunc(node.Facts, func(name, value string) bool { return p.after.Facts[name] != value })
		nodes = append(nodes, node)
	}
	return nodes
}

// Changes says how a page differs from its baseline. What only follows from another change, as a box that another has pushed, is left out.
func Changes(before, after []Node) (changes []string) {
	pairs := align(before, after)
	var sizes, ownSizes, moves []string
	// A list whose content varies may hold anything, and gives what is around it any size.
	varies := func(i int) bool {
		return slices.ContainsFunc(pairs[max(0, i-1):min(len(pairs), i+2)], func(p pair) bool { return p.before != nil && p.before.Varies || p.after != nil && p.after.Varies })
	}
	isLoose := false
	for i, p := range pairs {
		switch {
		case p.before == nil || p.after == nil || p.renamed || p.before.Varies || p.after.Varies:
			isLoose = true
			if !varies(i) && !isInside(pairs, i) {
				changes = append(changes, p.ofContent())
			}
		case p.before.Name != p.after.Name:
			isLoose = true
		default:
			changes = append(changes, p.ofStyles()...)
			if size := p.ofSize(); size != "" && !holdsChange(pairs, i) {
				if sizes = append(sizes, size); slices.Contains(sizedByThemselves, p.after.Role) {
					ownSizes = append(ownSizes, size)
				}
			}
			if move := p.ofPlace(); move != "" {
				moves = append(moves, move)
			}
		}
	}
	// Text of another length changes the columns and rows around it.
	if isLoose {
		return slices.Compact(append(changes, ownSizes...))
	}
	if changes = append(changes, sizes...); len(changes) == 0 {
		return moves[:min(len(moves), 1)]
	}
	return slices.Compact(changes)
}

func (p pair) depth() int {
	if p.after != nil {
		return p.after.Depth
	}
	return p.before.Depth
}

// isInside says whether a node came or went with the one that holds it.
func isInside(pairs []pair, at int) bool {
	for _, outer := range slices.Backward(pairs[:at]) {
		if outer.depth() < pairs[at].depth() {
			return !pairs[at].renamed && (outer.before == nil) == (pairs[at].before == nil) && (outer.after == nil) == (pairs[at].after == nil)
		}
	}
	return false
}

func holdsChange(pairs []pair, at int) bool {
	for _, inner := range pairs[at+1:] {
		if inner.depth() <= pairs[at].depth() {
			break
		}
		if inner.before == nil || inner.after == nil || inner.ofSize() != "" {
			return true
		}
	}
	return false
}

func (p pair) ofContent() string {
	switch {
	case p.before == nil:
		return p.after.String() + " is new"
	case p.after == nil:
		return p.before.String() + " is gone"
	}
	return p.before.String() + " now reads " + text.Quote(text.Clip(p.after.Name, 60))
}

func (p pair) ofStyles() (changes []string) {
	for _, name := range slices.Sorted(maps.Keys(p.before.Facts)) {
		was, isBox := p.before.Facts[name], slices.Contains([]string{X, Y, Width, Height}, name)
		if now, known := p.after.Facts[name]; known && !isBox && moment().ReplaceAllString(now, "") != moment().ReplaceAllString(was, "") {
			changes = append(changes, fmt.Sprintf("%s %s %s to %s", p.after, name, shown(was), shown(now)))
		}
	}
	return changes
}

func shown(value string) string {
	return text.Clip(rgb().ReplaceAllStringFunc(value, func(color string) string {
		long, short := "#", "#"
		for _, channel := range rgb().FindStringSubmatch(color)[1:] {
			number, _ := strconv.Atoi(channel)
			if long += fmt.Sprintf("%02x", number); number%17 == 0 {
				short += fmt.Sprintf("%x", number/17)
			}
		}
		if len(short) == len("#rgb") {
			return short
		}
		return long
	}), 60)
}

// shift is how much a fact of the box has grown, or 0 where that is too little or is not known.
func (p pair) shift(name string) int {
	was, wasErr := strconv.Atoi(p.before.Facts[name])
	now, nowErr := strconv.Atoi(p.after.Facts[name])
	if wasErr != nil || nowErr != nil || math.Abs(float64(now-was)) <= tolerance {
		return 0
	}
	return now - was
}

func (p pair) ofSize() string {
	switch wider, higher := p.shift(Width), p.shift(Height); {
	case wider == 0 && higher == 0:
		return ""
	case wider >= 0 && higher >= 0:
		return fmt.Sprintf("%s grew %dx%dpx", p.after, wider, higher)
	case wider <= 0 && higher <= 0:
		return fmt.Sprintf("%s shrank %dx%dpx", p.after, -wider, -higher)
	}
	return fmt.Sprintf("%s went from %sx%spx to %sx%spx", p.after, p.before.Facts[Width], p.before.Facts[Height], p.after.Facts[Width], p.after.Facts[Height])
}

func (p pair) ofPlace() string {
	var ways []string
	for _, axis := range [][3]string{{X, "left", "right"}, {Y, "up", "down"}} {
		if by := p.shift(axis[0]); by < 0 {
			ways = append(ways, fmt.Sprintf("%dpx %s", -by, axis[1]))
		} else if by > 0 {
			ways = append(ways, fmt.Sprintf("%dpx %s", by, axis[2]))
		}
	}
	if ways == nil {
		return ""
	}
	return fmt.Sprintf("%s moved %s", p.after, strings.Join(ways, " and "))
}
