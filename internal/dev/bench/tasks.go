package main

import (
	"context"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"time"

	"agent-browser/internal/dev/corpus/apps"
)

const (
	taskSamples    = 5
	cleanRuns      = 2
	leastTaskRatio = 1.25
)

// task is a piece of work in a real app, done as an agent would: a command for each step, which shows the step's result.
type task struct {
	name string
	// app is a name in the corpus's catalogue, and kit an entry of the UI kits. One of them is set.
	app, kit string
	steps    []taskStep
}

type taskStep struct {
	// verb is open, click, type or press.
	verb string
	// target is a path to open, a key to press, CSS after "css=", or else a regexp for a line of the last report that has a ref.
	target, text string
	// shows and gone are regexps that the report of either tool must and must not match.
	shows, gone string
	// wait holds the arguments of the peer's wait for the result. It is used only if the peer fails without it.
	wait string
}

// missed says which step did not show its result.
type missed struct {
	step   int
	output string
}

// driver turns a step into one tool's command. target is a ref or a selector.
type driver struct {
	tool
	ref     *regexp.Regexp
	command func(index int, s taskStep, target string) []string
}

func (b *bench) ourDriver() driver {
	return driver{b.ours, regexp.MustCompile(`ref=(\w+)`), func(_ int, s taskStep, target string) []string {
		if s.verb == "open" {
			return []string{"open", target}
		}
		if selector, isCSS := strings.CutPrefix(target, "css="); isCSS {
			target = `css="` + selector + `"`
		}
		return []string{"act", strings.TrimSuffix(s.verb+":"+target+":"+s.text, ":")}
	}}
}

// peerDriver waits after the steps that are marked in waits.
func (b *bench) peerDriver(waits []bool) driver {
	return driver{b.peer, regexp.MustCompile(`ref=(e\d+)`), func(index int, s taskStep, target string) []string {
		if selector, isCSS := strings.CutPrefix(target, "css="); isCSS {
			target = `"` + selector + `"`
		} else if s.verb == "click" || s.verb == "type" {
			target = "@" + target
		}
		commands := []string{strings.TrimSpace(strings.Replace(s.verb, "type", "fill", 1) + " " + target + " " + s.text)}
		if waits[index] {
			commands = append(commands, "wait "+s.wait+" --timeout 3000")
		}
		return step(commands...)
	}}
}

func (d driver) resolve(s taskStep, base, report string) (target string, found bool) {
	switch {
	case s.verb == "open":
		return base + s.target, true
	case s.verb == "press" || strings.HasPrefix(s.target, "css="):
		return s.target, true
	}
	wanted := regexp.MustCompile(s.target)
	for line := range strings.Lines(report) {
		if ref := d.ref.FindStringSubmatch(line); ref != nil && wanted.MatchString(line) {
			return ref[1], true
		}
	}
	return "", false
}

// The lines that repeat our command, or name what has left the page, are not the page.
var notPage = regexp.MustCompile(`(?m)^(ok |  - gone: ).*$`)

// perform times the commands alone.
func (d driver) perform(steps []taskStep, base string) (took time.Duration, miss *missed) {
	var report string
	for i, s := range steps {
		target, found := d.resolve(s, base, report)
		if !found {
			return 0, &missed{i, "no " + s.target + " in:\n" + report}
		}
		command := d.tool.command(d.command(i, s, target)...)
		started := time.Now()
		output, err := command.CombinedOutput()
		took += time.Since(started)
		report = notPage.ReplaceAllString(string(output), "")
		if err != nil || !regexp.MustCompile(s.shows).MatchString(report) || s.gone != "" && regexp.MustCompile(s.gone).MatchString(report) {
			return 0, &missed{i, string(output)}
		}
	}
	return took, nil
}

func (d driver) mustPerform(steps []taskStep, base string) time.Duration {
	took, miss := d.perform(steps, base)
	if miss != nil {
		panic(fmt.Sprintf("%s missed %+v:\n%.6000s", d.binary, steps[miss.step], miss.output))
	}
	return took
}

// addWait gives the peer a wait at the step that it missed, or else at the nearest before it that can have one.
func addWait(waits []bool, steps []taskStep, miss *missed) {
	for i := miss.step; i >= 0; i-- {
		if !waits[i] && steps[i].wait != "" {
			waits[i] = true
			return
		}
	}
	panic(fmt.Sprintf("the peer missed %+v with every wait:\n%.6000s", steps[miss.step], miss.output))
}

// fewestWaits adds waits until the peer does the task a few times in a row, and then takes away each that it can do without.
func fewestWaits(waits []bool, steps []taskStep, attempt func() *missed) {
	firstMiss := func() (miss *missed) {
		for i := 0; i < cleanRuns && miss == nil; i++ {
			miss = attempt()
		}
		return miss
	}
	for miss := firstMiss(); miss != nil; miss = firstMiss() {
		addWait(waits, steps, miss)
	}
	for i := range waits {
		if waits[i] {
			waits[i] = false
			waits[i] = firstMiss() != nil
		}
	}
}

// start returns the address of the task's app, with both tools logged in.
func (b *bench) start(t task) string {
	if t.kit != "" {
		return b.serveKit(t.kit)
	}
	selected, err := apps.Select(t.app)
	check(err)
	running, err := selected[0].Start(context.Background())
	check(err)
	b.stops = append(b.stops, running.Stop)
	for _, command := range running.LoginCommands() {
		b.ours.run("", command...)
	}
	if login := running.Login; login != nil {
		commands := []string{"batch", "open " + running.URL + login.Page}
		asPeer := strings.NewReplacer("type:css=", "fill ", ":", " ")
		for _, action := range login.Actions {
			commands = append(commands, asPeer.Replace(action))
		}
		b.peer.run("", append(commands, "wait --load networkidle")...)
	}
	return running.URL
}

type taskResult struct {
	ours, peer float64
	waits      int
	idle       idleShare
}

func (b *bench) measureTask(t task) (result taskResult) {
	defer b.closeSessions()
	base, waits := b.start(t), make([]bool, len(t.steps))
	ours, peer := b.ourDriver(), b.peerDriver(waits)
	// Each tool leaves the app between samples, so that its timers and animations are not charged to the other.
	leave := func(d driver) {
		d.run("", "open", "about:blank")
		time.Sleep(breather)
	}
	fewestWaits(waits, t.steps, func() *missed {
		defer leave(peer)
		_, miss := peer.perform(t.steps, base)
		return miss
	})
	var ourTimes, peerTimes []time.Duration
	// The first sample of each warms it up. A new wait makes the peer start over.
	for len(peerTimes) <= taskSamples {
		if len(ourTimes) <= len(peerTimes) {
			ourTimes = append(ourTimes, ours.mustPerform(t.steps, base))
			leave(ours)
		}
		took, miss := peer.perform(t.steps, base)
		if peerTimes = append(peerTimes, took); miss != nil {
			addWait(waits, t.steps, miss)
			peerTimes = nil
		}
		leave(peer)
	}
	result.ours, result.peer = median(ourTimes[1:]), median(peerTimes[1:])
	result.waits = len(slices.DeleteFunc(waits, func(used bool) bool { return !used }))
	result.idle = idleDuring(func() { ours.mustPerform(t.steps, base) })
	return result
}

func (b *bench) wholeTasks(only *regexp.Regexp) {
	logSum, count := 0.0, 0
	var idle idleShare
	for _, t := range tasks {
		if !only.MatchString("task: " + t.name) {
			continue
		}
		if count++; count == 1 {
			fmt.Print("\n| Whole task | Steps | Ours | Idle | Peer | Its waits | Ratio |\n|---|--:|--:|--:|--:|--:|--:|\n")
		}
		r := b.measureTask(t)
		logSum, idle = logSum+math.Log(r.peer/r.ours), idle.plus(r.idle)
		fmt.Printf("| %s | %d | %.0f | %s | %.0f | %d | %.2f |\n", t.name, len(t.steps), r.ours, r.idle, r.peer, r.waits, r.peer/r.ours)
	}
	if count == 0 {
		return
	}
	mean, short := math.Exp(logSum/float64(count)), ""
	if mean < leastTaskRatio {
		short = fmt.Sprintf(" (short of %v)", leastTaskRatio)
	}
	fmt.Printf("| geometric mean; idle share of all | | | %s | | | %.2f%s |\n", idle, mean, short)
}
