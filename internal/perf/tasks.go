package perf

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"agent-browser/internal/base/text"
	"agent-browser/internal/browser/chromium"
	"agent-browser/internal/page"
	"agent-browser/internal/report"
	"agent-browser/internal/source"
)

const (
	// These are in ms.
	longTask   = 50
	leastShown = 5

	mostHottest = 5
	browserWork = "style, layout, parsing and other work of the browser"
)

// callTree is a profile's stacks, with the ms that long tasks spent at the end of each.
type callTree struct {
	nodes   map[int]*chromium.ProfileNode
	parents map[int]int
	spent   map[int]float64
}

func newCallTree(profile chromium.Profile) callTree {
	t := callTree{map[int]*chromium.ProfileNode{}, map[int]int{}, map[int]float64{}}
	for i, node := range profile.Nodes {
		t.nodes[node.ID] = &profile.Nodes[i]
		for _, child := range node.Children {
			t.parents[child] = node.ID
		}
	}
	return t
}

// scriptsOf lists the calls in scripts that lead to a node, the innermost first, and says whether we made them all.
func (t callTree) scriptsOf(id int) (frames []source.Frame, isOurs bool) {
	for node := t.nodes[id]; node != nil; node = t.nodes[t.parents[node.ID]] {
		if call := node.CallFrame; call.URL == page.ScriptURL {
			isOurs = true
		} else if call.URL != "" {
			frames = append(frames, source.Frame{Function: call.FunctionName, File: call.URL, Line: call.LineNumber + 1, Column: call.ColumnNumber + 1})
		}
	}
	return frames, isOurs && len(frames) == 0
}

// addTask notes the samples of a task, and returns its length without the time in which we read the page. That may not be long any more.
func (t callTree) addTask(profile chromium.Profile, task page.Span) float64 {
	spent, length, at := map[int]float64{}, task.End-task.Start, profile.StartTime/1000
	for i, id := range profile.Samples {
		before := at
		if at += profile.TimeDeltas[i] / 1000; at > task.Start && before < task.End {
			spent[id] += min(at, task.End) - max(before, task.Start)
		}
	}
	for id, share := range spent {
		if _, isOurs := t.scriptsOf(id); isOurs {
			length -= share
			delete(spent, id)
		}
	}
	for id, share := range spent {
		if length >= longTask {
			t.spent[id] += share
		}
	}
	return length
}

// longTasks gives the length of each long task, and the functions in which they spent the most.
// toSource cuts each stack down to the app's own frames, so the time in a library counts for the app's function that called it.
func longTasks(profile chromium.Profile, tasks []page.Span, toSource func(...*[]source.Frame)) (lengths []int, hottest []report.Hot) {
	t := newCallTree(profile)
	lengths = []int{}
	for _, task := range tasks {
		if length := t.addTask(profile, task); length >= longTask {
			lengths = append(lengths, millis(length))
		}
	}
	mapped, spent := map[source.Frame][]source.Frame{}, map[report.Hot]float64{}
	own := func(frame source.Frame) []source.Frame {
		if _, known := mapped[frame]; !known && !source.IsLibrary(frame.File) {
			frames := []source.Frame{frame}
			toSource(&frames)
			mapped[frame] = frames
		}
		return mapped[frame]
	}
	for id, share := range t.spent {
		spent[t.blame(id, own)] += share
	}
	for hot, total := range spent {
		if hot.Millis = millis(total); hot.Millis >= leastShown {
			hottest = append(hottest, hot)
		}
	}
	slices.SortFunc(hottest, func(a, b report.Hot) int { return cmp.Or(b.Millis-a.Millis, strings.Compare(a.Function, b.Function)) })
	return lengths, hottest[:min(len(hottest), mostHottest)]
}

func (t callTree) blame(id int, own func(source.Frame) []source.Frame) report.Hot {
	frames, _ := t.scriptsOf(id)
	for _, frame := range frames {
		if found := own(frame); len(found) > 0 {
			return report.Hot{Function: text.Clip(cmp.Or(found[0].Function, "anonymous"), 80), File: found[0].File, Line: found[0].Line}
		}
	}
	switch {
	case len(frames) > 0:
		script, _, _ := strings.Cut(frames[0].File, "?")
		return report.Hot{Function: "library code in " + text.Clip(path.Base(script), 80)}
	case t.nodes[id].CallFrame.FunctionName == "(garbage collector)":
		return report.Hot{Function: "garbage collection"}
	}
	return report.Hot{Function: browserWork}
}
