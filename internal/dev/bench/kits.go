package main

import (
	"regexp"
	"strings"
	"time"

	"agent-browser/internal/dev/kits"
)

// kitTask is a piece of work on a page built from a third-party UI kit.
type kitTask struct {
	name, entry string
	moves       []move
}

// move is one step of a task, and what each tool must show after it.
type move struct {
	actions              []kitAction
	oursShows, peerShows string
}

// kitAction acts on the ref of the first line that starts with control.
type kitAction struct{ verb, control, text string }

var fillIn = move{
	[]kitAction{{"type", `textbox "Bio`, "Mathematician"}, {"type", `spinbutton "`, "36"}, {"check", `checkbox "Three"`, ""}},
	`"Three" (checked`, `"Three" [checked=true`,
}

func click(control, oursShows, peerShows string) move {
	return move{[]kitAction{{"click", control, ""}}, oursShows, peerShows}
}

var kitTasks = []kitTask{
	{"Material UI", kits.MaterialUI, []move{
		fillIn, click(`combobox "Films"`, `option "Alien"`, `option "Alien"`), click(`option "Alien"`, `button "Alien"`, `button "Alien"`),
	}},
	{"Ant Design", kits.AntDesign, []move{
		fillIn, click(`tab "Two"`, `"Two" (selected`, `"Two" [selected`), click(`button "Three"`, `"Three" (expanded`, `"Three" [expanded=true`),
	}},
	{"Shoelace", kits.Shoelace, []move{
		fillIn, click(`switch "Two"`, `"Two" (checked`, `"Two" [checked=true`), click(`radio "Three"`, `radio "Three" (checked`, `radio "Three" [checked=true`),
	}},
}

// serveKit returns the address of a kit's page.
func (b *bench) serveKit(entry string) string {
	files, err := kits.Build(".", entry)
	check(err)
	files["index.html"] = head + kits.Body
	for name, content := range files {
		b.write("kit/"+entry+"/"+name, content)
	}
	return b.site.URL + "/kit/" + entry + "/"
}

func (task kitTask) runOurs(t *tally, address string) {
	// A ref lasts, so it may come from any report so far.
	seen := t.say("open", address)
	for _, move := range task.moves {
		args := []string{"act", "--diff"}
		for _, action := range move.actions {
			ref := regexp.MustCompile(`ref=(\w+) ` + regexp.QuoteMeta(action.control)).FindStringSubmatch(seen)[1]
			args = append(args, strings.TrimSuffix(action.verb+":"+ref+":"+action.text, ":"))
		}
		report := t.say(args...)
		insist(task.name, nil, report, move.oursShows)
		seen += report
	}
}

func (task kitTask) runPeer(run func(commands []string) string, address string) {
	page := run([]string{"open " + address})
	for _, move := range task.moves {
		var commands []string
		for _, action := range move.actions {
			verb := strings.Replace(action.verb, "type", "fill", 1)
			commands = append(commands, strings.TrimSpace(verb+" "+peerRef(page, action.control)+" "+action.text))
		}
		page = run(commands)
		insist(task.name, nil, page, move.peerShows)
	}
}

func timedTasks() (rows []work) {
	for _, task := range kitTasks {
		rows = append(rows, work{"open and three steps, " + task.name, 1, 5, func(b *bench) (ours, peer sample) {
			address := b.serveKit(task.entry)
			return func() time.Duration {
					t := &tally{tool: b.ours}
					task.runOurs(t, address)
					return t.took
				}, func() time.Duration {
					t := &tally{tool: b.peer}
					task.runPeer(func(commands []string) string { return t.say(step(commands...)...) }, address)
					return t.took
				}
		}})
	}
	return rows
}
