package main

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/evanw/esbuild/pkg/api"
)

// tally counts what an agent would write and read.
type tally struct {
	tool
	commands, written, read int
}

func (t *tally) say(args ...string) string {
	_, output := t.run("", args...)
	t.commands++
	t.written += utf8.RuneCountInString(strings.Join(args, " "))
	t.read += utf8.RuneCountInString(output)
	return output
}

// move is one step of the task. The peer needs a ref for each action, from the line of its last snapshot that starts as given.
type move struct {
	ours      []string
	peer      []peerAction
	oursShows string
	peerShows string
}

type peerAction struct{ verb, line, text string }

// On the Material UI page: fill in a form, then pick a film from a list that must be opened first.
var kitTask = []move{
	{
		[]string{"type:label=Bio:Mathematician", "type:label=Age:36", `check:role=checkbox[name="Three"]`},
		[]peerAction{{"fill", `textbox "Bio"`, "Mathematician"}, {"fill", `spinbutton "Age"`, "36"}, {"check", `checkbox "Three"`, ""}},
		`"Three" (checked)`, `"Three" [checked=true`,
	},
	{[]string{`click:role=combobox[name="Films"]`}, []peerAction{{"click", `combobox "Films"`, ""}}, `option "Alien"`, `option "Alien"`},
	{[]string{`click:role=option[name="Alien"]`}, []peerAction{{"click", `option "Alien"`, ""}}, `button "Alien"`, `button "Alien"`},
}

// peerForms are the ways for the peer to act, and then see the page and its errors.
var peerForms = []struct {
	name string
	run  func(t *tally, commands []string) string
}{
	{"plain commands: each action, `snapshot`, `errors`, `console`", func(t *tally, commands []string) (output string) {
		for _, command := range step(commands...)[1:] {
			output += t.say(strings.Fields(command)...)
		}
		return output
	}},
	{"the same in one `batch` a step", func(t *tally, commands []string) string { return t.say(step(commands...)...) }},
	{"`batch` with `snapshot -i`, which leaves out text", func(t *tally, commands []string) string {
		args := step(commands...)
		args[slices.Index(args, "snapshot")] += " -i"
		return t.say(args...)
	}},
}

func (b *bench) words(only *regexp.Regexp) {
	if name := "words: a task on a Material UI page"; only.MatchString(name) {
		b.taskWords(name)
	}
	if name := "words: default report against `snapshot`, 2,000 rows"; only.MatchString(name) {
		b.reportWords(name)
	}
}

func (b *bench) taskWords(name string) {
	defer b.closeSessions()
	address := b.serveKit("mui.jsx")
	fmt.Printf("\n| %s | Commands | Characters written | Characters read |\n|---|--:|--:|--:|\n", name)
	row := func(name string, t *tally) {
		fmt.Printf("| %s | %d | %d | %d |\n", name, t.commands, t.written, t.read)
	}
	ours := &tally{tool: b.ours}
	insist("open", nil, ours.say("open", address), "Bio")
	for _, move := range kitTask {
		insist(name, nil, ours.say(append([]string{"act", "--diff"}, move.ours...)...), move.oursShows)
	}
	row("ours, with `--diff` after `open`", ours)
	for _, form := range peerForms {
		peer := &tally{tool: b.peer}
		page := form.run(peer, []string{"open " + address})
		for _, move := range kitTask {
			var commands []string
			for _, action := range move.peer {
				commands = append(commands, strings.TrimSpace(action.verb+" "+peerRef(page, action.line)+" "+action.text))
			}
			page = form.run(peer, commands)
			insist(form.name, nil, page, move.peerShows)
		}
		row("peer, "+form.name, peer)
	}
}

func (b *bench) reportWords(name string) {
	defer b.closeSessions()
	b.openBoth("/orders/2000")
	_, report := b.ours.run("Order 0", "state")
	_, snapshot := b.peer.run("Order 1999", "snapshot")
	ours, peer := utf8.RuneCountInString(report), utf8.RuneCountInString(snapshot)
	fmt.Print("\n| Characters read | Ours | Peer | Share | Most |\n|---|--:|--:|--:|--:|\n")
	fmt.Printf("| %s | %d | %d | %s |\n", name, ours, peer, percentVerdict(float64(ours)/float64(peer), 10))
}

// serveKit bundles one of the tests' pages from the checkout's node_modules, and returns its address.
func (b *bench) serveKit(entry string) string {
	built := api.Build(api.BuildOptions{
		EntryPoints: []string{filepath.Join("cmd", "agent-browser", "testdata", "kits", entry)}, Bundle: true, JSX: api.JSXAutomatic,
		Define: map[string]string{"process.env.NODE_ENV": `"production"`},
	})
	if len(built.Errors) > 0 {
		panic(built.Errors[0].Text + "; run npm ci in the checkout")
	}
	b.write("kit/kit.js", string(built.OutputFiles[0].Contents))
	b.write("kit/index.html", head+`<div id=app></div><script src=kit.js></script>`)
	return b.site.URL + "/kit/"
}
