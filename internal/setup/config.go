package setup

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"agent-browser/internal/base/text"
	"agent-browser/internal/command"
	"agent-browser/internal/config"
	"agent-browser/internal/secret"
)

// Config prints the settings.
type Config struct {
	command.Output
}

// MoreHelp lists the keys.
func (*Config) MoreHelp() (rows [][2]string) {
	defaults := config.Defaults()
	for _, entry := range defaults.Entries() {
		rows = append(rows, [2]string{entry.Key, entry.Help})
	}
	return rows
}

type settings struct {
	Settings []*config.Entry `json:"settings"`
}

func (s settings) Text() string {
	var lines []string
	for _, entry := range s.Settings {
		value, _ := json.Marshal(entry.Value) // settings came from JSON
		if written, isText := entry.Value.(string); isText {
			value = []byte(text.Quote(written))
		}
		lines = append(lines, text.OneLine(fmt.Sprintf("%s = %s (%s)", entry.Key, value, entry.Source)))
	}
	return strings.Join(lines, "\n")
}

// RunLocally implements command.Local.
func (*Config) RunLocally(_ context.Context, here command.Surroundings) (command.Result, error) {
	_, entries, err := config.Load(here.Project, here.Dir)
	for _, entry := range entries {
		if written, isText := entry.Value.(string); isText {
			entry.Value = (&secret.Masker{}).Text(written)
		}
	}
	return settings{entries}, err
}
