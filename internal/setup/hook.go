package setup

import (
	"path/filepath"
	"slices"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/files"
	"agent-browser/internal/base/home"
	"agent-browser/internal/command"
	"agent-browser/internal/setup/agenthook"
)

// hookedAgents are those that were named, or else the default one. The hook is removed from all unless some are named.
func (s *Setup) hookedAgents() (chosen []agenthook.Agent) {
	for _, agent := range agenthook.Agents {
		if slices.Contains(s.Agent, agent.Name) || slices.Contains(s.Agent, "all") || len(s.Agent) == 0 && (s.RemoveHook || agent.Name == agenthook.Default) {
			chosen = append(chosen, agent)
		}
	}
	return chosen
}

func (s *Setup) checkHook() error {
	switch {
	case s.Hook && s.RemoveHook:
		return command.Usage("--hook and --remove-hook contradict each other").WithHint("give one")
	case (s.Hook || s.RemoveHook) && len(s.hookedAgents()) == 0:
		return fault.New(fault.Unsupported, "%s has no stop hook that we know", s.Agent[0]).WithHint("the hook works with claude, codex, gemini and cursor")
	}
	return nil
}

func (s *Setup) changeHooks(here command.Surroundings, done *findings) error {
	folder, err := s.folder(here)
	if err != nil {
		return err
	}
	// An agent's PATH does not hold the programs of a project's packages.
	prefix := ""
	if !s.Global && files.Exists(filepath.Join(folder, "node_modules", ".bin", "agent-browser")) {
		prefix = "npx --no -- "
	}
	for _, agent := range s.hookedAgents() {
		changed, outcomes := false, map[bool]string{true: "added to ", false: "is already in "}
		if s.Hook {
			changed, err = agent.Register(folder, prefix)
		} else {
			changed, err = agent.Remove(folder)
			outcomes = map[bool]string{true: "removed from ", false: "is not in "}
		}
		if err != nil {
			return err
		}
		done.pass("hook", outcomes[changed]+home.Shown(here.Dir, filepath.Join(folder, agent.File)))
	}
	return nil
}
