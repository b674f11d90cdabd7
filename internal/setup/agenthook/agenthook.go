// Package agenthook knows each coding agent's stop hook: where it is registered, and how it is answered.
package agenthook

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tailscale/hujson"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/files"
)

const (
	// Default is the agent where none is named.
	Default = "claude"

	ourCommand  = "agent-browser hook stop"
	largestFile = 16 << 20
)

type object = map[string]any

// Agent is one that has a hook which can keep it working.
type Agent struct {
	Name string
	// File lies in the project or in the user's home.
	File  string
	event string
	// timeout is in the agent's own unit. An agent without one has no groups of hooks.
	timeout int
}

// Agents lists them all.
var Agents = []Agent{
	{"claude", ".claude/settings.json", "Stop", 10},
	{"codex", ".codex/hooks.json", "Stop", 10},
	{"gemini", ".gemini/settings.json", "AfterAgent", 10_000},
	{"cursor", ".cursor/hooks.json", "stop", 0},
}

// Find looks an agent up by name.
func Find(name string) (Agent, bool) {
	at := slices.IndexFunc(Agents, func(a Agent) bool { return a.Name == name })
	return Agents[max(at, 0)], at >= 0
}

// Refusal is the answer that keeps the agent working.
func (a Agent) Refusal(reason string) any {
	if a.timeout == 0 {
		return object{"followup_message": reason}
	}
	return object{"decision": "block", "reason": reason}
}

func (a Agent) entry(prefix string) object {
	command := prefix + ourCommand
	if a.Name != Default {
		command += " --agent " + a.Name
	}
	if a.timeout == 0 {
		return object{"command": command}
	}
	return object{"hooks": []object{{"type": "command", "command": command, "timeout": a.timeout}}}
}

// Register adds the hook to the settings under a folder, unless it is there. The prefix goes before the program's name.
func (a Agent) Register(folder, prefix string) (changed bool, err error) {
	return a.edit(folder, func(settings *hujson.Value) (patch []object) {
		if len(a.ours(settings)) > 0 {
			return nil
		}
		if a.timeout == 0 && settings.Find("/version") == nil {
			patch = append(patch, object{"op": "add", "path": "/version", "value": 1})
		}
		// As little as is missing is added, so that all else stays as it was written.
		list := "/hooks/" + a.event
		switch {
		case settings.Find("/hooks") == nil:
			return append(patch, object{"op": "add", "path": "/hooks", "value": object{a.event: []object{a.entry(prefix)}}})
		case settings.Find(list) == nil:
			return append(patch, object{"op": "add", "path": list, "value": []object{a.entry(prefix)}})
		}
		return append(patch, object{"op": "test", "path": list, "value": asList(settings.Find(list))}, object{"op": "add", "path": list + "/-", "value": a.entry(prefix)})
	})
}

func asList(value *hujson.Value) (items []json.RawMessage) {
	plain := value.Clone()
	plain.Standardize()
	_ = json.Unmarshal(plain.Pack(), &items) // what is no list then fails the patch's test
	return items
}

// Remove takes the hook out again, with whatever held nothing else.
func (a Agent) Remove(folder string) (changed bool, err error) {
	return a.edit(folder, func(settings *hujson.Value) (patch []object) {
		ours, list := a.ours(settings), "/hooks/"+a.event
		if len(ours) > 0 && len(ours) == len(asList(settings.Find(list))) && !slices.ContainsFunc(ours, func(path string) bool { return strings.Count(path, "/") > 3 }) {
			if ours = []string{list}; len(settings.Find("/hooks").Value.(*hujson.Object).Members) == 1 {
				ours = []string{"/hooks"}
			}
		}
		for _, path := range slices.Backward(ours) {
			patch = append(patch, object{"op": "remove", "path": path})
		}
		return patch
	})
}

// ours lists the JSON pointers of our hooks, or of their groups where those hold nothing else.
func (a Agent) ours(settings *hujson.Value) (paths []string) {
	list := "/hooks/" + a.event
	if settings.Find(list) == nil {
		return nil
	}
	type hook struct {
		Command string
		Hooks   []hook
	}
	isOurs := func(h hook) bool { return strings.Contains(h.Command, ourCommand) }
	for i, encoded := range asList(settings.Find(list)) {
		var entry hook
		_ = json.Unmarshal(encoded, &entry) // one of another shape is not ours
		path := list + "/" + strconv.Itoa(i)
		if isOurs(entry) || len(entry.Hooks) == 1 && isOurs(entry.Hooks[0]) {
			paths = append(paths, path)
			continue
		}
		for j, inner := range entry.Hooks {
			if isOurs(inner) {
				paths = append(paths, path+"/hooks/"+strconv.Itoa(j))
			}
		}
	}
	return paths
}

// edit applies a JSON patch to the settings. Comments, order and spacing stay, and a file that cannot be read as settings is left alone.
func (a Agent) edit(folder string, patchOf func(*hujson.Value) []object) (bool, error) {
	path := filepath.Join(folder, a.File)
	// Settings are often links into a folder of dotfiles.
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	content, err := files.ReadText(path, largestFile)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return false, fault.File(err, "read "+path)
	}
	isNew := len(bytes.TrimSpace(content)) == 0
	if isNew {
		content = []byte("{}\n")
	}
	settings, err := hujson.Parse(content)
	var patch []object
	if err == nil {
		patch = patchOf(&settings)
	}
	if len(patch) > 0 {
		encoded, _ := json.Marshal(patch) // it holds only plain values
		err = settings.Patch(encoded)
	}
	if err != nil {
		return false, fault.New(fault.FileError, "%s is not in the agent's format, and was left as it is: %v", path, err).WithHint("correct it, and run setup again")
	} else if len(patch) == 0 {
		return false, nil
	}
	var indented bytes.Buffer
	if content = settings.Pack(); isNew && json.Indent(&indented, content, "", "  ") == nil {
		content = indented.Bytes()
	}
	if info, err := os.Stat(path); err == nil {
		return true, files.WriteAs(path, content, info.Mode().Perm())
	}
	return true, files.WriteShared(path, content)
}
