package main

import (
	"strings"
	"time"
)

var wide = []work{
	{"`eval`", 1, 15, onStocked("Bench", "eval document.title", "eval document.title")},
	{"`wait --text` for text that is there", 1, 15, onStocked("Customer", "wait --text Customer --no-state", "wait --text Customer")},
	{"`find` against `find text … text`", 1, 15, onStocked("Customer 693", "find 693", "find text 693 text")},
	{"`inspect --text` against `get text`", 1, 15, onStocked("Nothing yet", "inspect #said --text", "get text #said")},
	{"`console`", 1, 15, onStocked("message 19", "console", "console")},
	{"`network`", 1, 15, network},
	{"`cookies list`", 1, 15, onStocked("cookie19", "cookies list", "cookies get")},
	{"`storage list`", 1, 15, onStocked("key19", "storage list", "storage local")},
	{"`tab list`", 1, 15, onStocked("/stocked/", "tab list", "tab list")},
	{"`state -i` against `snapshot -i`, 200 rows", 1, 11, onStocked("Toggle", "state -i", "snapshot -i")},
	{"`mock` against `network route`", 1, 11, onStocked("", "mock **/api/x --body {}", "network route **/api/x --body {}")},
	{"`emulate` against `set media`", 1, 11, onStocked("", "emulate --color-scheme dark", "set media dark")},
	{"`tab new` and report, 10 rows", 1, 7, newTab},
	{"reload and report, 200 rows", 1, 11, stepOnStocked("reload", "reload")},
	{"hover and report, 200 rows", 1, 11, stepOnStocked("hover:#said", "hover #said")},
	{"press and report, 200 rows", 1, 11, stepOnStocked("press:Tab", "press Tab")},
	{"scroll and report, 200 rows", 1, 11, stepOnStocked("scroll:down:100", "scroll down 100")},
	{"type and report, 200 rows", 1, 11, typing},
	{"full-page picture, 200 rows", 1, 5, onStocked("shot.png", "screenshot --full-page -o shot.png", "screenshot --full ./shot.png")},
	{"click and report, 50 nested shadow roots", 1, 21, clickOn("/shadows/50")},
	{"click and report, 30 frames", 1, 7, clickOn("/frames/30")},
	{"click and report, a page that never rests", 1, 21, clickOn("/restless/10")},
	{"click and report through `server`, against the peer's CLI", 1, 11, clickThrough(overHTTP, "/orders/200")},
	{"click and report through `mcp`, against the peer's CLI", 1, 11, clickThrough(overMCP, "/orders/200")},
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
