// Package hook keeps a coding agent from finishing, once, while its change has not been seen to work.
package hook

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/files"
	"agent-browser/internal/base/parallel"
	"agent-browser/internal/base/text"
	"agent-browser/internal/command"
	"agent-browser/internal/command/observe"
	"agent-browser/internal/command/sessions"
	"agent-browser/internal/setup/agenthook"
)

const (
	// The agent waits for the hook each time that it finishes.
	limit        = 900 * time.Millisecond
	largestInput = 16 << 20
	mostListed   = 5
	// blocked ends the memory of an agent's session whose last stop was refused.
	blocked = "blocked"
)

// Specs lists the package's commands.
var Specs = command.Registry{
	command.DeclareLocal[Stop]("hook stop", "Remind a finishing agent of code that never ran; see setup --hook.", "hook stop --agent cursor"),
}

// Stop is the command. Whatever goes wrong in it, the agent may stop.
type Stop struct {
	Agent string `placeholder:"NAME" help:"Answer in the format of claude (the default), codex, gemini or cursor."`
}

// IgnoresSettings implements command.IgnoresSettings.
func (*Stop) IgnoresSettings() {}

// input holds what any of the agents sends.
type input struct {
	SessionID      string   `json:"session_id"`
	ConversationID string   `json:"conversation_id"`
	Cwd            string   `json:"cwd"`
	WorkspaceRoots []string `json:"workspace_roots"`
	// These say that the agent is going on because of a stop hook.
	StopHookActive bool `json:"stop_hook_active"`
	LoopCount      int  `json:"loop_count"`
	// Status is Cursor's, and tells of a user's interrupt.
	Status string `json:"status"`
}

// RunLocally implements command.Local. It never fails, since an agent takes exit status 2 for a refusal.
func (s *Stop) RunLocally(ctx context.Context, here command.Surroundings) (command.Result, error) {
	agent, known := agenthook.Find(cmp.Or(s.Agent, agenthook.Default))
	if !known {
		here.Terminal.Tell(text.Quote(s.Agent) + " is not an agent that the hook knows")
		return nil, nil
	}
	reasons := make(chan string, 1)
	err := parallel.Within(limit, func() error {
		reason, err := judge(ctx, here)
		reasons <- reason
		return err
	})
	if err != nil {
		here.Terminal.Tell(text.OneLine("agent-browser's hook judged nothing: " + err.Error()))
	} else if reason := <-reasons; reason != "" {
		_, _ = fmt.Fprintf(here.Terminal.Out, "%s\n", command.Encode(agent.Refusal(reason)))
	}
	return nil, nil
}

// judge returns what the agent is to be told, or "".
func judge(ctx context.Context, here command.Surroundings) (string, error) {
	var in input
	content, err := io.ReadAll(io.LimitReader(here.Terminal.In, largestInput))
	if err == nil {
		err = json.Unmarshal([]byte(strings.TrimPrefix(string(content), "\ufeff")), &in)
	}
	if dir := cmp.Or(append([]string{in.Cwd}, in.WorkspaceRoots...)...); dir != "" && err == nil {
		here, err = here.In(dir)
	}
	if err != nil || in.Status != "" && in.Status != "completed" {
		return "", err
	}
	findings, keys := find(ctx, here)
	isNew, err := remember(here, in, keys)
	if !isNew || err != nil {
		return "", err
	}
	return strings.Join(append(findings, "Check this in the browser with agent-browser, and finish with `agent-browser verify`. If it cannot or need not be checked, say so."), "\n"), nil
}

// find also gives a key for each finding, which stays the same when its line moves.
func find(ctx context.Context, here command.Surroundings) (findings, keys []string) {
	// What cannot be found out is no finding.
	covered, failure := command.ResultOf[observe.Covered](here.Send(ctx, "", &observe.Coverage{Size: command.Size{Full: true}}))
	if lines := covered.NeverRanLines(); fault.Is(failure, fault.NeverRan) && here.Settings.Coverage {
		findings = append([]string{"Front-end code that you changed has not run in a browser."}, lines[:min(len(lines), mostListed)]...)
		for _, stretch := range covered.NeverRan {
			keys = append(keys, stretch.File+stretch.Text)
		}
	}
	status, _ := command.ResultOf[sessions.Description](here.Send(ctx, "", &sessions.Status{}))
	if len(status.Errors) > 0 {
		findings, keys = slices.Concat(findings, []string{"Your page " + status.Current.URL + " has errors."}, status.Errors), append(keys, status.Errors...)
	}
	return findings, keys
}

// remember says whether there is news for the agent. It never does so twice in a row, whatever the agent's own flag says.
func remember(here command.Surroundings, in input, keys []string) (isNew bool, err error) {
	hash := func(written string) string {
		sum := sha256.Sum256([]byte(written))
		return hex.EncodeToString(sum[:8])
	}
	dir, err := here.Project.RuntimeDir()
	if err != nil {
		return false, err
	}
	path := filepath.Join(dir, "hook", hash(in.SessionID+in.ConversationID))
	stored, _ := os.ReadFile(path) // there is none at first
	told := strings.Fields(string(stored))
	if slices.Contains(told, blocked) || in.StopHookActive || in.LoopCount > 0 {
		keys = nil
	}
	told = slices.DeleteFunc(told, func(key string) bool { return key == blocked })
	for _, key := range keys {
		if !slices.Contains(told, hash(key)) {
			told, isNew = append(told, hash(key)), true
		}
	}
	if isNew {
		told = append(told, blocked)
	}
	if written := strings.Join(told, "\n"); written != string(stored) {
		err = files.Write(path, []byte(written))
	}
	return isNew, err
}
