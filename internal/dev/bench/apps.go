package main

import (
	"context"
	"strings"

	"agent-browser/internal/dev/corpus/apps"
	"agent-browser/internal/dev/kits"
)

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

// startApp runs an app of the corpus until the end of the row.
func (b *bench) startApp(name string) *apps.Running {
	selected, err := apps.Select(name)
	check(err)
	running, err := selected[0].Start(context.Background())
	check(err)
	b.stops = append(b.stops, running.Stop)
	return running
}

// start returns the address of the task's app, with the peer and each of ours logged in.
func (b *bench) start(t task, ours ...tool) string {
	if t.kit != "" {
		return b.serveKit(t.kit)
	}
	running := b.startApp(t.app)
	for _, each := range ours {
		for _, command := range running.LoginCommands() {
			each.run("", command...)
		}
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
