package main

import (
	"fmt"
	"regexp"
	"strings"
	"time"
)

// growing is a command on a page of some size, and on one ten times as large.
type growing struct {
	page    string
	size    int
	command string
	goal    goal
}

var growings = []growing{
	{"orders", 2000, "act click:button_0", goal{most: 3, why: whyClick}},
	{"shadows", 20, "act click:button_0", goal{}},
	{"frames", 10, "act click:button_0", goal{}},
}

func (b *bench) growth(only *regexp.Regexp) {
	if !only.MatchString("growth") {
		return
	}
	fmt.Print("\n| Growth | Size | Time | At ten times the size | Factor |\n|---|--:|--:|--:|--:|\n")
	for _, g := range growings {
		small, large := b.measure(work{samples: 5, prepare: func(b *bench) (sample, sample) { return g.at(b, g.size), g.at(b, 10*g.size) }}, b.ours)
		factor := large.median() / small.median()
		fmt.Printf("| `%s` | %d %s | %.1f | %.1f | %.1f |\n", g.command, g.size, g.page, small.median(), large.median(), factor)
		b.note(fmt.Sprintf("growth of `%s` for ten times the %s", g.command, g.page), result{factor, small.profile("small") + large.profile("large")}, g.goal)
	}
}

func (g growing) at(b *bench, size int) sample {
	session := fmt.Sprint("--session=s", size)
	b.ours.run("Toggle", "open", fmt.Sprintf("%s/%s/%d", b.site.URL, g.page, size), session)
	return func() time.Duration { return b.ours.time("Toggle", append(strings.Fields(g.command), session)...) }
}
