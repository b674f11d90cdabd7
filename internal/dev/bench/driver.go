package main

import (
	"fmt"
	"regexp"
	"strings"
	"time"
	"unicode/utf8"
)

const cleanRuns = 2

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

func ourDriver(ours tool) driver {
	return driver{ours, regexp.MustCompile(`ref=(\w+)`), func(_ int, s taskStep, target string) []string {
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

// perform times the commands alone, and counts the characters that they print.
func (d driver) perform(steps []taskStep, base string) (took time.Duration, printed int, miss *missed) {
	var report string
	for i, s := range steps {
		target, found := d.resolve(s, base, report)
		if !found {
			return 0, 0, &missed{i, "no " + s.target + " in:\n" + report}
		}
		command := d.tool.command(d.command(i, s, target)...)
		started := time.Now()
		output, err := command.CombinedOutput()
		took, printed = took+time.Since(started), printed+utf8.RuneCount(output)
		report = notPage.ReplaceAllString(string(output), "")
		if err != nil || !regexp.MustCompile(s.shows).MatchString(report) || s.gone != "" && regexp.MustCompile(s.gone).MatchString(report) {
			return 0, 0, &missed{i, string(output)}
		}
	}
	return took, printed, nil
}

func (d driver) mustPerform(steps []taskStep, base string) (time.Duration, int) {
	took, printed, miss := d.perform(steps, base)
	if miss != nil {
		panic(fmt.Sprintf("%s missed %+v:\n%.6000s", d.binary, steps[miss.step], miss.output))
	}
	return took, printed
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
