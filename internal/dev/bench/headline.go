package main

import (
	"fmt"
	"regexp"
	"time"

	"agent-browser/examples/shipshape"
)

type sample = func() time.Duration

const (
	whyClick = "Each click lays the table out again, and we check that each row off screen is drawn as before. A ref is also given a lasting target, for `flow save`."
	whyCold  = "Node has to load Playwright before the browser can start, and our scripts and coverage are set up before the page loads."
)

var (
	loopGoal = goal{least: 3.5, aim: 5, why: "The login and the cold open are mostly page loads and process starts, in which we have no lead."}
	headline = []work{
		{"click and report, 10 rows", goal{least: 1.2, aim: 2, why: whyStart + " A ref is also given a lasting target, for `flow save`."}, 41, clickOn("/orders/10")},
		{"click and report, 200 rows", goal{least: 4, aim: 8, why: whyClick}, 21, clickOn("/orders/200")},
		{"click and report, 2,000 rows", goal{least: 30, aim: 60, why: whyClick}, 7, clickOn("/orders/2000")},
		{"`state --full` against `snapshot`, 2,000 rows", goal{}, 5, same("/orders/2000", "Order 1999", []string{"state", "--full"}, []string{"snapshot"})},
		{"login: open, fill and submit, wait", goal{}, 15, login},
		{"a second session", goal{}, 5, secondSession},
		{"screenshot", goal{}, 11, same("/orders/200", "shot.png", []string{"screenshot", "-o", "shot.png"}, []string{"screenshot", "./shot.png"})},
		{"cold open", goal{least: 0.6, aim: 1, why: whyCold}, 7, coldOpen},
	}
)

func (b *bench) theLoop(only *regexp.Regexp) {
	if ratios := b.table("The loop", matching(only, headline)); len(ratios) == len(headline) {
		b.note("the eight rows of the loop, geometric mean", result{figure: geometricMean(ratios)}, loopGoal)
	}
}

// openBoth returns the peer's snapshot.
func (b *bench) openBoth(path string) string {
	b.ours.run("Errors: none", "open", b.site.URL+path)
	_, snapshot := b.peer.run("", step("open "+b.site.URL+path)...)
	return snapshot
}

func peerRef(snapshot, line string) string {
	return "@" + regexp.MustCompile(regexp.QuoteMeta(line) + `.*ref=(e\d+)`).FindStringSubmatch(snapshot)[1]
}

// A door is a way to give us one action. It times the action, and insists that the report has shows.
type door func(shows, action string) time.Duration

func commandLine(b *bench) door {
	return func(shows, action string) time.Duration { return b.ours.time(shows, "act", action) }
}

func clickOn(path string) func(*bench) (sample, sample) { return clickThrough(commandLine, path) }

func clickThrough(open func(*bench) door, path string) func(*bench) (sample, sample) {
	return func(b *bench) (sample, sample) {
		ref, act := peerRef(b.openBoth(path), `button "Toggle"`), open(b)
		return counting("Clicked %d times", func(shows string) time.Duration { return act(shows, "click:button_0") }),
			counting("Clicked %d times", func(shows string) time.Duration { return b.peer.time(shows, step("click "+ref)...) })
	}
}

// counting numbers the samples, so that a stale report cannot pass for a new one.
func counting(format string, timed func(text string) time.Duration) sample {
	count := 0
	return func() time.Duration {
		count++
		return timed(fmt.Sprintf(format, count))
	}
}

// same times one command of each tool on one page.
func same(path, shows string, ours, peer []string) func(*bench) (sample, sample) {
	return func(b *bench) (sample, sample) {
		b.openBoth(path)
		return func() time.Duration { return b.ours.time(shows, ours...) }, func() time.Duration { return b.peer.time(shows, peer...) }
	}
}

func login(b *bench) (ours, peer sample) {
	b.openBoth("/login")
	address := b.site.URL + "/login"
	return func() time.Duration {
			return b.ours.time("Sign In", "open", address) +
				b.ours.time("", "act", "type:input_0:"+shipshape.Email, "type:input_1:"+shipshape.Password, "click:button_0") +
				b.ours.time("Migrate the database", "wait", "--text", "Migrate the database")
		}, func() time.Duration {
			took, page := b.peer.run("Sign In", step("open "+address)...)
			return took +
				b.peer.time("", step("fill "+peerRef(page, `textbox "Email`)+" "+shipshape.Email, "fill "+peerRef(page, `textbox "Password`)+" "+shipshape.Password, "click "+peerRef(page, `button "Sign In"`))...) +
				b.peer.time("Migrate the database", step(`wait --text "Migrate the database"`)...)
		}
}

// opener times an open in a session that does not exist yet, and closes it again.
func (b *bench) opener(session string) (ours, peer sample) {
	address := b.site.URL + "/orders/10"
	open := func(t tool, args ...string) sample {
		return func() time.Duration {
			took := t.time("Order 9", append([]string{"--session", session}, args...)...)
			t.run("", "--session", session, "close")
			time.Sleep(15 * breather)
			return took
		}
	}
	return open(b.ours, "open", address), open(b.peer, step("open "+address)...)
}

func secondSession(b *bench) (ours, peer sample) {
	b.openBoth("/orders/10")
	return b.opener("second")
}

func coldOpen(b *bench) (ours, peer sample) { return b.opener("default") }
