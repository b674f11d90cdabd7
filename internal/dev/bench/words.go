package main

import (
	"fmt"
	"regexp"
	"unicode/utf8"
)

const mostWordsPercent = 20

// words counts the characters that a task prints.
type words struct{ ours, withDiff, peer int }

func (w words) plus(other words) words {
	return words{w.ours + other.ours, w.withDiff + other.withDiff, w.peer + other.peer}
}

func (w words) String() string {
	share := func(ours int) float64 { return 100 * float64(ours) / float64(w.peer) }
	return fmt.Sprintf("%d | %d | %.0f%% | %d | %.0f%%", w.peer, w.ours, share(w.ours), w.withDiff, share(w.withDiff))
}

// charactersWithDiff does a task with --diff. A ref may then come from any report so far, and a result that is no change is not shown.
func (d driver) charactersWithDiff(steps []taskStep, base string) (count int) {
	var seen string
	for i, s := range steps {
		target, found := d.resolve(s, base, seen)
		if !found {
			panic("no " + s.target + " in:\n" + seen)
		}
		args := d.command(i, s, target)
		if s.verb != "open" {
			args = append(args, "--diff")
		}
		_, output := d.run("", args...)
		seen, count = notPage.ReplaceAllString(output, "")+seen, count+utf8.RuneCountInString(output)
	}
	return count
}

func (b *bench) taskWords(results []taskResult) {
	fmt.Print("\n| Characters printed | Peer | Ours | Share | With `--diff` | Share |\n|---|--:|--:|--:|--:|--:|\n")
	var all words
	for _, r := range results {
		all = all.plus(r.words)
		fmt.Printf("| %s | %s |\n", r.name, r.words)
	}
	fmt.Printf("| all tasks | %s |\n", all)
	percent := func(ours int) float64 { return 100 * float64(ours) / float64(all.peer) }
	b.note("characters on those tasks, as % of the peer's", result{figure: percent(all.ours)}, goal{most: mostWordsPercent, why: "Without `--diff`, each report shows the whole page, and these pages fit in the budget."})
	b.note("the same with `--diff`", result{figure: percent(all.withDiff)}, goal{most: mostWordsPercent, why: "A step that opens a page or a dialog prints all of it."})
}

func (b *bench) reportWords(only *regexp.Regexp) {
	if !only.MatchString("words") {
		return
	}
	defer b.closeSessions()
	b.openBoth("/orders/2000")
	_, report := b.ours.run("Order 0", "state")
	_, snapshot := b.peer.run("Order 1999", "snapshot")
	fmt.Printf("\nOn 2,000 rows, `state` prints %d characters and the peer's `snapshot` %d.\n", utf8.RuneCountInString(report), utf8.RuneCountInString(snapshot))
}
