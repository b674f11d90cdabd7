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
}

var growings = []growing{
	{"orders", 2000, "open"},
	{"orders", 2000, "act click:button_0"},
	{"orders", 2000, "state --full"},
	{"orders", 2000, "find 693"},
	{"shadows", 20, "act click:button_0"},
	{"frames", 10, "open"},
	{"frames", 10, "act click:button_0"},
}

func (b *bench) growth(only *regexp.Regexp) {
	if !only.MatchString("growth") {
		return
	}
	fmt.Print("\n| Growth | Size | Time | At ten times the size | Factor |\n|---|--:|--:|--:|--:|\n")
	for _, g := range growings {
		small, large := b.measure(work{samples: 3, prepare: func(b *bench) (sample, sample) { return g.at(b, g.size), g.at(b, 10*g.size) }})
		fmt.Printf("| `%s` | %d %s | %.1f | %.1f | %.1f |\n", g.command, g.size, g.page, small, large, large/small)
	}
}

func (g growing) at(b *bench, size int) sample {
	session := fmt.Sprint("--session=s", size)
	args := []string{"open", fmt.Sprintf("%s/%s/%d", b.site.URL, g.page, size)}
	b.ours.run("Toggle", append(args, session)...)
	if g.command != "open" {
		args = strings.Fields(g.command)
	}
	return func() time.Duration { return b.ours.time("Toggle", append(args, session)...) }
}
