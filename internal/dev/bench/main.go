// Command bench times whole commands beside Vercel's agent-browser, interleaved, on the same Chromium.
//
// Usage, from the root of the checkout: bench PATH_TO_AGENT_BROWSER [ROW_REGEXP]
package main

import (
	"fmt"
	"log"
	"math"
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
	least   float64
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
	b.table("Work", only, headline, true)
	b.table("Flows (the peer is Playwright Test)", only, flows, false)
	b.table("Other work", only, slices.Concat(wide, timedTasks()), false)
	b.growth(only)
	b.words(only)
	b.pageCost(only)
}

func matching(only *regexp.Regexp, rows []work) []work {
	return slices.DeleteFunc(slices.Clone(rows), func(row work) bool { return !only.MatchString(row.name) })
}

func (b *bench) table(title string, only *regexp.Regexp, rows []work, withMean bool) {
	rows = matching(only, rows)
	if len(rows) == 0 {
		return
	}
	fmt.Printf("\n| %s | Ours | Peer | Ratio | Least |\n|---|--:|--:|--:|--:|\n", title)
	logSum := 0.0
	for _, row := range rows {
		ours, peer := b.measure(row)
		logSum += math.Log(peer / ours)
		fmt.Printf("| %s | %.1f | %.1f | %s |\n", row.name, ours, peer, verdict(peer/ours, row.least))
	}
	if withMean {
		fmt.Printf("| geometric mean | | | %s |\n", verdict(math.Exp(logSum/float64(len(rows))), 3))
	}
}

func verdict(ratio, least float64) string {
	if ratio < least {
		return fmt.Sprintf("%.2f | %v (short)", ratio, least)
	}
	return fmt.Sprintf("%.2f | %v", ratio, least)
}

func (b *bench) measure(row work) (ours, peer float64) {
	defer b.closeSessions()
	ourSample, peerSample := row.prepare(b)
	var times [2][]time.Duration
	// The first round warms both up.
	for round := range row.samples + 1 {
		for i, sample := range []func() time.Duration{ourSample, peerSample} {
			time.Sleep(breather)
			if took := sample(); round > 0 {
				times[i] = append(times[i], took)
			}
		}
	}
	return median(times[0]), median(times[1])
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
