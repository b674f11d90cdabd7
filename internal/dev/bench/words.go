package main

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"
)

// tally counts the commands that an agent would run, what it would read, and how long it would wait.
type tally struct {
	tool
	commands, read int
	took           time.Duration
}

func (t *tally) say(args ...string) string {
	took, output := t.run("", args...)
	t.commands, t.read, t.took = t.commands+1, t.read+utf8.RuneCountInString(output), t.took+took
	return output
}

func (t *tally) String() string { return fmt.Sprintf("%d; %d", t.commands, t.read) }

// peerForms are the ways for the peer to act, and then see the page and its errors.
var peerForms = []func(t *tally, commands []string) string{
	func(t *tally, commands []string) (output string) {
		for _, command := range step(commands...)[1:] {
			output += t.say(strings.Fields(command)...)
		}
		return output
	},
	func(t *tally, commands []string) string { return t.say(step(commands...)...) },
	func(t *tally, commands []string) string {
		args := step(commands...)
		args[slices.Index(args, "snapshot")] += " -i"
		return t.say(args...)
	},
}

func (b *bench) words(only *regexp.Regexp) {
	if only.MatchString("words: whole tasks") {
		fmt.Print("\n| Commands; characters read | Ours | Peer | Peer, batched | Peer, batched, `snapshot -i` |\n|---|--:|--:|--:|--:|\n")
		for _, task := range kitTasks {
			fmt.Printf("| %s | %s |\n", task.name, strings.Join(b.taskWords(task), " | "))
		}
	}
	if name := "words: default report against `snapshot`, 2,000 rows"; only.MatchString(name) {
		b.reportWords(name)
	}
}

func (b *bench) taskWords(task kitTask) (cells []string) {
	defer b.closeSessions()
	address, ours := b.serveKit(task.entry), &tally{tool: b.ours}
	task.runOurs(ours, address)
	cells = append(cells, ours.String())
	for _, form := range peerForms {
		peer := &tally{tool: b.peer}
		task.runPeer(func(commands []string) string { return form(peer, commands) }, address)
		cells = append(cells, peer.String())
	}
	return cells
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
