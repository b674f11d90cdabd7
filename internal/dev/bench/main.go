// Command bench times whole commands beside Vercel's agent-browser, interleaved, on the same Chromium.
//
// Usage, from the root of the checkout: bench PATH_TO_AGENT_BROWSER [ROW_REGEXP]
package main

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"time"
)

// Between samples, so that one tool's trailing work is not charged to the other.
const breather = 30 * time.Millisecond

// work is one row of the table. prepare returns a sample for each tool, which times only what counts.
type work struct {
	name    string
	goal    goal
	samples int
	prepare func(*bench) (ours, peer func() time.Duration)
}

func main() {
	if len(os.Args) < 2 {
		log.Fatal("usage: bench PATH_TO_AGENT_BROWSER [ROW_REGEXP]")
	}
	binary, err := filepath.Abs(os.Args[1])
	check(err)
	only := regexp.MustCompile(append(os.Args[2:], "")[0])
	b := newBench(binary)
	defer b.close()
	fmt.Printf("%s/%s, %d cores, %s; medians in ms\n", runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), b.browser)
	b.wholeTasks(only)
	b.theLoop(only)
	b.table("Flows (the peer is Playwright Test)", matching(only, flows))
	b.table("Other work", matching(only, wide))
	b.growth(only)
	b.reportWords(only)
	b.pageCost(only)
	b.printGoals()
}

func matching(only *regexp.Regexp, rows []work) []work {
	return slices.DeleteFunc(slices.Clone(rows), func(row work) bool { return !only.MatchString(row.name) })
}

// table returns the ratio of each row.
func (b *bench) table(title string, rows []work) (ratios []float64) {
	for i, row := range rows {
		if i == 0 {
			fmt.Printf("\n| %s | Ours | Peer | Ratio |\n|---|--:|--:|--:|\n", title)
		}
		ours, peer := b.measure(row, b.peer)
		ratios = append(ratios, peer.median()/ours.median())
		fmt.Printf("| %s | %.1f | %.1f | %.2f |\n", row.name, ours.median(), peer.median(), ratios[i])
		b.note(row.name, result{ratios[i], ours.profile("ours") + peer.profile("the peer")}, row.goal)
	}
	return ratios
}

// measure takes the row's two kinds of sample in turn. The first kind is ours, and the second that of the other tool.
func (b *bench) measure(row work, other tool) (first, second timing) {
	defer b.closeSessions()
	firstSample, secondSample := row.prepare(b)
	// One round warms both up.
	firstSample()
	secondSample()
	for range row.samples {
		time.Sleep(breather)
		first.take(b.ours, firstSample)
		time.Sleep(breather)
		second.take(other, secondSample)
	}
	return first, second
}

func median(times []time.Duration) float64 {
	slices.Sort(times)
	return float64(times[len(times)/2].Microseconds()) / 1000
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}
