package main

import (
	"fmt"
	"regexp"
	"slices"
	"time"
)

const taskSamples = 3

var taskGoal = goal{least: 1.25, aim: 2, why: "The page does more work under us. To count what runs, V8 compiles every script afresh at each load, " +
	"and Chromium walks its heap at each navigation."}

type taskResult struct {
	name string
	// uncounted is ours with coverage off.
	ours, uncounted, peer timing
	waits                 int
	idle                  idleShare
	words                 words
}

func (b *bench) measureTask(t task) taskResult {
	defer b.closeSessions()
	r, waits := taskResult{name: t.name}, make([]bool, len(t.steps))
	ours, uncounted, peer := ourDriver(b.ours), ourDriver(b.ours), b.peerDriver(waits)
	uncounted.env = slices.Concat(ours.env, []string{"AGENT_BROWSER_SESSION=uncounted", "AGENT_BROWSER_COVERAGE=false"})
	base := b.start(t, ours.tool, uncounted.tool)
	// Each tool leaves the app between samples, so that its timers and animations are not charged to the other.
	leave := func(d driver) {
		d.run("", "open", "about:blank")
		time.Sleep(breather)
	}
	takeOurs := func(d driver, into *timing) {
		into.take(d.tool, func() (took time.Duration) {
			took, r.words.ours = d.mustPerform(t.steps, base)
			return took
		})
		leave(d)
	}
	takePeer := func(into *timing) (miss *missed) {
		into.take(peer.tool, func() (took time.Duration) {
			took, r.words.peer, miss = peer.perform(t.steps, base)
			return took
		})
		leave(peer)
		return miss
	}
	// These runs also warm each tool up.
	fewestWaits(waits, t.steps, func() *missed { return takePeer(&timing{}) })
	takeOurs(uncounted, &timing{})
	r.words.withDiff = ours.charactersWithDiff(t.steps, base)
	leave(ours)
	for len(r.peer.times) < taskSamples {
		if len(r.ours.times) <= len(r.peer.times) {
			takeOurs(uncounted, &r.uncounted)
			takeOurs(ours, &r.ours)
		}
		// A new wait makes the peer start over.
		if miss := takePeer(&r.peer); miss != nil {
			addWait(waits, t.steps, miss)
			r.peer = timing{}
		}
	}
	r.waits = len(slices.DeleteFunc(waits, func(used bool) bool { return !used }))
	r.idle = idleDuring(func() { ours.mustPerform(t.steps, base) })
	return r
}

func (b *bench) wholeTasks(only *regexp.Regexp) {
	var results []taskResult
	var ratios, uncountedRatios []float64
	var idle idleShare
	var ours, uncounted, peer timing
	for _, t := range tasks {
		if !only.MatchString("task: " + t.name) {
			continue
		}
		if results == nil {
			fmt.Print("\n| Whole task | Steps | Ours | Idle | Peer | Its waits | Ratio | With coverage off |\n|---|--:|--:|--:|--:|--:|--:|--:|\n")
		}
		r := b.measureTask(t)
		ratio, uncountedRatio := r.peer.median()/r.ours.median(), r.peer.median()/r.uncounted.median()
		fmt.Printf("| %s | %d | %.0f | %s | %.0f | %d | %.2f | %.2f |\n", t.name, len(t.steps), r.ours.median(), r.idle, r.peer.median(), r.waits, ratio, uncountedRatio)
		results, ratios, uncountedRatios, idle = append(results, r), append(ratios, ratio), append(uncountedRatios, uncountedRatio), idle.plus(r.idle)
		ours.add(r.ours)
		uncounted.add(r.uncounted)
		peer.add(r.peer)
	}
	if results == nil {
		return
	}
	mean := geometricMean(ratios)
	fmt.Printf("| geometric mean; idle share of all | | | %s | | | %.2f | %.2f |\n", idle, mean, geometricMean(uncountedRatios))
	b.note("whole tasks on real apps", result{mean, ours.profile("ours") + uncounted.profile("with coverage off") + peer.profile("the peer")}, taskGoal)
	b.note("the same with coverage off", result{figure: geometricMean(uncountedRatios)}, goal{least: taskGoal.least, aim: taskGoal.aim, why: "Our scripts run cold after each load."})
	b.taskWords(results)
}
