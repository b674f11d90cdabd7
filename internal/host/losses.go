package host

import (
	"encoding/json"
	"os"
	"path/filepath"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/files"
	"agent-browser/internal/base/text"
)

// losses is a folder with a file for each session that was opened and not closed, so that a loss
// can be told even when it is the daemon that was lost. An empty file means just that.
type losses string

type loss struct {
	Reason string `json:"reason"`
	URL    string `json:"url"`
}

func (l losses) path(name string) string { return filepath.Join(string(l), name) }

// Where these cannot be written, the next command still says that there is no session.
func (l losses) expect(name string) {
	if os.MkdirAll(string(l), 0o700) == nil {
		_ = os.WriteFile(l.path(name), nil, 0o600)
	}
}

func (l losses) record(name, reason, url string) {
	data, _ := json.Marshal(loss{reason, url})
	_ = files.Write(l.path(name), data)
}

func (l losses) forget(name string) { _ = os.Remove(l.path(name)) }

// take returns how a session was lost, once.
func (l losses) take(name string) *fault.Error {
	data, err := os.ReadFile(l.path(name))
	if err != nil {
		return nil
	}
	l.forget(name)
	lost := loss{Reason: "the daemon was killed or crashed"}
	_ = json.Unmarshal(data, &lost)
	return lostSession(name, lost.Reason, lost.URL)
}

func (l losses) names() (names []string) {
	entries, _ := os.ReadDir(string(l))
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

func lostSession(name, reason, url string) *fault.Error {
	where := ""
	if url != "" {
		where = " (it was at " + text.Clip(url, 200) + ")"
	}
	return fault.New(fault.SessionLost, "session %s was lost, with its tabs, cookies and storage%s: %s", text.Quote(name), where, reason).
		WithHint("start again with `agent-browser open URL`")
}
