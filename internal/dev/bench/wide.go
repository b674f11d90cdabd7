package main

import (
	"strings"
	"time"
)

const whyStart = "Our command takes longer to start than the peer's, as Go maps and initialises every library that is linked in."

var (
	queryGoal = goal{least: 0.6, aim: 1, why: whyStart}
	readGoal  = goal{least: 0.6, aim: 1, why: whyStart + " It also reads the whole page, for its refs and its layout."}
	stepGoal  = goal{least: 0.6, aim: 1, why: whyStart + " It is also a step, which waits for what it sets off and reads the page."}
)

var wide = []work{
	{"`eval`", stepGoal, 15, onStocked("Bench", "eval document.title", "eval document.title")},
	{"`wait --text` for text that is there", readGoal, 15, onStocked("Customer", "wait --text Customer --no-state", "wait --text Customer")},
	{"`find` against `find text … text`", readGoal, 15, onStocked("Customer 693", "find 693", "find text 693 text")},
	{"`inspect --text` against `get text`", goal{}, 7, onStocked("Nothing yet", "inspect #said --text", "get text #said")},
	{"`console`", goal{}, 7, onStocked("message 19", "console", "console")},
	{"`network`", queryGoal, 15, network},
	{"`cookies list`", goal{}, 7, onStocked("cookie19", "cookies list", "cookies get")},
	{"`storage list`", goal{}, 7, onStocked("key19", "storage list", "storage local")},
	{"`tab list`", goal{}, 7, onStocked("/stocked/", "tab list", "tab list")},
	{"`state -i` against `snapshot -i`, 200 rows", goal{}, 7, onStocked("Toggle", "state -i", "snapshot -i")},
	{"`mock` against `network route`", queryGoal, 11, onStocked("", "mock **/api/x --body {}", "network route **/api/x --body {}")},
	{"`emulate` against `set media`", stepGoal, 11, onStocked("", "emulate --color-scheme dark", "set media dark")},
	{"`tab new` and report, 10 rows", goal{}, 7, newTab},
	{"reload and report, 200 rows", goal{}, 7, stepOnStocked("reload", "reload")},
	{"hover and report, 200 rows", goal{}, 7, stepOnStocked("hover:#said", "hover #said")},
	{"press and report, 200 rows", goal{}, 7, stepOnStocked("press:Tab", "press Tab")},
	{"scroll and report, 200 rows", goal{}, 7, stepOnStocked("scroll:down:100", "scroll down 100")},
	{"type and report, 200 rows", goal{}, 7, typing},
	{"full-page picture, 200 rows", goal{}, 5, onStocked("shot.png", "screenshot --full-page -o shot.png", "screenshot --full ./shot.png")},
	{"click and report, 50 nested shadow roots", goal{}, 7, clickOn("/shadows/50")},
	{"click and report, 30 frames", goal{}, 7, clickOn("/frames/30")},
	{"click and report, a page that never rests", goal{}, 7, clickOn("/restless/10")},
	{"click and report through `server`, against the peer's CLI", goal{}, 7, clickThrough(overHTTP, "/orders/200")},
	{"click and report through `mcp`, against the peer's CLI", goal{}, 7, clickThrough(overMCP, "/orders/200")},
}

const stockedPage = "/stocked/200"

func onStocked(shows, ours, peer string) func(*bench) (sample, sample) {
	return same(stockedPage, shows, strings.Fields(ours), strings.Fields(peer))
}

func stepOnStocked(ours, peer string) func(*bench) (sample, sample) {
	return same(stockedPage, "Toggle", []string{"act", ours}, step(peer))
}

func newTab(b *bench) (ours, peer sample) {
	b.openBoth(stockedPage)
	address := b.site.URL + "/orders/10"
	opening := func(t tool, args ...string) sample {
		return func() time.Duration {
			defer t.run("", "tab", "close")
			return t.time("Order 9", args...)
		}
	}
	return opening(b.ours, "tab", "new", address), opening(b.peer, step("tab new "+address)...)
}

func network(b *bench) (ours, peer sample) {
	// The peer records requests only once it has been asked for them.
	b.peer.run("", "network", "requests")
	return onStocked("request19", "network", "network requests")(b)
}

func typing(b *bench) (ours, peer sample) {
	ref := peerRef(b.openBoth(stockedPage), `textbox "Note`)
	return counting("word%d", func(word string) time.Duration { return b.ours.time("Noted "+word, "act", "type:input_0:"+word) }),
		counting("word%d", func(word string) time.Duration { return b.peer.time("Noted "+word, step("fill "+ref+" "+word)...) })
}
