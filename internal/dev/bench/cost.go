package main

import (
	"fmt"
	"regexp"
	"time"
)

const timedPage = "/timed/1000"

// These samples are the page's own measurements. The peer injects nothing, so it is the baseline.
// The difference is all that we add to a page: our script, and also what Playwright listens to.
var costs = []work{
	{name: "page script: loading 1,000 rows", samples: 15, prepare: loadCost},
	{name: "page script: a click that renders them 5 times", samples: 7, prepare: renderCost},
}

func (b *bench) pageCost(only *regexp.Regexp) {
	for i, row := range matching(only, costs) {
		if i == 0 {
			fmt.Print("\n| As the page measures it | Under ours | Under the peer | Cost |\n|---|--:|--:|--:|\n")
		}
		ours, peer := b.measure(row, b.peer)
		fmt.Printf("| %s | %.1f | %.1f | %.0f%% |\n", row.name, ours.median(), peer.median(), 100*(ours.median()/peer.median()-1))
	}
}

// pageTime runs a command, and returns how long the page says that the named render took.
func (t tool) pageTime(render string, args ...string) time.Duration {
	t.run("", args...)
	_, output := t.run(render+" took", "eval", "window.took")
	took, err := time.ParseDuration(regexp.MustCompile(`took ([\d.]+) ms`).FindStringSubmatch(output)[1] + "ms")
	check(err)
	// The painting that follows would slow the other tool's page.
	time.Sleep(3 * breather)
	return took
}

func loadCost(b *bench) (ours, peer sample) {
	load := func(t tool) sample {
		return counting(b.site.URL+timedPage+"?%d", func(address string) time.Duration { return t.pageTime("render 0", "open", address) })
	}
	return load(b.ours), load(b.peer)
}

func renderCost(b *bench) (ours, peer sample) {
	b.openBoth(timedPage)
	click := func(t tool, args ...string) sample {
		return counting("render %d", func(render string) time.Duration { return t.pageTime(render, args...) })
	}
	return click(b.ours, "act", "click:#again"), click(b.peer, "click", "#again")
}
